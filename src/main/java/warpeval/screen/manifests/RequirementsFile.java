package warpeval.screen.manifests;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.protocol.Source;

/** Reads pip's requirements format, with the files that it includes. */
final class RequirementsFile {
  private static final Pattern INCLUDE =
      Pattern.compile("(?:-([rc])|--(r)equirement|--(c)onstraint)[\\s=]*(\\S.*)");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#.*");
  private static final Pattern HASH = Pattern.compile("\\s--hash[= ]\\S+");

  private RequirementsFile() {}

  static void read(ManifestFile file, Declarations found) {
    String extra = Extras.ofFile(file.path());
    if (extra.isEmpty()) {
      found.packagedAs("requirements file", new Source(file.path(), ""));
    }
    entries(file, source -> entry(file, source.quote(), source, extra, found));
  }

  static void include(ManifestFile from, String reference, String extra, Declarations found) {
    found.open(
        from.sibling(reference),
        file -> entries(file, source -> entry(file, source.quote(), source, extra, found)));
  }

  static void entry(
      ManifestFile file, String text, Source source, String extra, Declarations found) {
    Matcher include = INCLUDE.matcher(text);
    if (!include.matches() || text.contains("://")) {
      found.require(text, extra, source);
    } else if ("c".equals(include.group(1)) || include.group(3) != null) {
      found.open(
          file.sibling(include.group(4)),
          constraints -> entries(constraints, line -> found.pin(line.quote(), line)));
    } else {
      include(file, include.group(4), extra, found);
    }
  }

  static String withoutComment(String line) {
    return COMMENT.matcher(line).replaceFirst("").strip();
  }

  private static void entries(ManifestFile file, Consumer<Source> reader) {
    List<String> lines = file.text().lines().toList();
    var entry = new StringBuilder();
    int first = 1;
    for (int number = 1; number <= lines.size(); number++) {
      String line = withoutComment(lines.get(number - 1));
      boolean continued = line.endsWith("\\");
      entry.append(line, 0, line.length() - (continued ? 1 : 0)).append(' ');
      if (!continued || number == lines.size()) {
        String text = HASH.matcher(entry).replaceAll("").strip();
        if (!text.isEmpty()) {
          reader.accept(Source.at(file.path(), first, text));
        }
        entry.setLength(0);
        first = number + 1;
      }
    }
  }
}
