package warpeval.screen.manifests;

import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.PackageRequirement;

/** Reads pip's requirements format, with the files that it includes. */
final class RequirementsFile {
  private static final Pattern INCLUDE =
      Pattern.compile("(?:-([rc])|--(r)equirement|--(c)onstraint)[\\s=]*(\\S.*)", Pattern.DOTALL);
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#.*");
  private static final Pattern HASH = Pattern.compile("\\s--hash[= ]\\S+");

  private static final Pattern FOLDER =
      Pattern.compile("(?:-e|--editable)?[\\s=]*+(?:file:)?(\\.[^\\s\\[]*+)(?:\\[.*\\])?");

  /** A comment with conda's command for such a file, or an entry that pip could not read. */
  private static final Pattern FOR_CONDA =
      Pattern.compile(
          "#.{0,200}(?:conda|mamba) (?:install|create)\\b.{0,200}--file|@EXPLICIT|[\\w-]++::"
              + "|\\w[\\w.-]*+\\s*+=[^=]|python\\s*+(?:[<>=]|$)");

  private RequirementsFile() {}

  static void read(ManifestFile file, Declarations found) {
    String extra = Extras.ofFile(file.path());
    if (extra.isEmpty()) {
      found.packagedAs("requirements file", new Source(file.path(), ""));
    }
    if (isForConda(file)) {
      entries(file, (text, source) -> CondaNames.declare(extra, source, found));
    } else {
      entries(file, (text, source) -> entry(file, text, source, extra, found));
    }
  }

  private static boolean isForConda(ManifestFile file) {
    return file.text().lines().anyMatch(line -> FOR_CONDA.matcher(line.strip()).lookingAt());
  }

  static void include(ManifestFile from, String reference, String extra, Declarations found) {
    found.open(
        from.sibling(reference),
        ManifestKind.REQUIREMENTS,
        file -> entries(file, (text, source) -> entry(file, text, source, extra, found)));
  }

  static void entry(
      ManifestFile file, String text, Source source, String extra, Declarations found) {
    Matcher include = INCLUDE.matcher(text);
    Matcher folder = FOLDER.matcher(text);
    String name = PackageRequirement.parse(text).map(PackageRequirement::name).orElse("");
    if (text.length() > PackageRequirement.MAX_LENGTH || text.contains("://")) {
      found.passOn(source, extra);
    } else if (folder.matches()) {
      if (extra.isEmpty() && !found.member(file.sibling(folder.group(1)))) {
        found.passOn(source, extra);
      }
    } else if (WellKnown.isCondasOwn(name)) {
      // Nothing says which index is meant. The code's imports decide.
      found.manifest().leftOut.addAll(extra.isEmpty() ? List.of(name) : List.of());
    } else if (!include.matches()) {
      found.require(text, extra, source);
    } else if ("c".equals(include.group(1)) || include.group(3) != null) {
      found.open(
          file.sibling(include.group(4)),
          ManifestKind.REQUIREMENTS,
          constraints -> entries(constraints, found::pin));
    } else {
      include(file, include.group(4), extra, found);
    }
  }

  static String withoutComment(String line) {
    return COMMENT.matcher(line).replaceFirst("").strip();
  }

  private static void entries(ManifestFile file, BiConsumer<String, Source> reader) {
    Iterator<String> lines = file.text().lines().iterator();
    var entry = new StringBuilder();
    int first = 1;
    for (int number = 1; lines.hasNext(); number++) {
      String line = withoutComment(lines.next());
      boolean continued = line.endsWith("\\");
      entry.append(line, 0, line.length() - (continued ? 1 : 0)).append(' ');
      if (!continued || !lines.hasNext()) {
        String text = HASH.matcher(entry).replaceAll("").strip();
        if (!text.isEmpty()) {
          reader.accept(text, file.at(first, text));
        }
        entry.setLength(0);
        first = number + 1;
      }
    }
  }
}
