package warpeval.screen.manifests;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;

/** Reads setuptools' declarative setup.cfg. */
final class SetupCfg {
  private static final Pattern SECTION = Pattern.compile("\\[(.+)\\]");
  private static final Pattern OPTION = Pattern.compile("([\\w.-]+)\\s*[=:]\\s*+(.*)");
  // On an option's own line a semicolon separates entries, unless a marker follows it.
  private static final Pattern SEPARATOR = Pattern.compile(";(?![^;]*['\"])");

  private SetupCfg() {}

  static void read(ManifestFile file, Declarations found) {
    String section = "";
    String key = "";
    int number = 0;
    for (String raw : file.lines()) {
      number++;
      String line = RequirementsFile.withoutComment(raw);
      if (line.isEmpty() || line.startsWith(";")) {
        continue;
      }
      Matcher header = SECTION.matcher(line);
      Matcher option = OPTION.matcher(line);
      List<String> values = List.of();
      if (Character.isWhitespace(raw.charAt(0))) {
        values = List.of(line);
      } else if (header.matches()) {
        section = header.group(1);
        key = "";
      } else if (option.matches()) {
        key = option.group(1);
        values = SEPARATOR.splitAsStream(option.group(2)).filter(v -> !v.isBlank()).toList();
      }
      for (String value : values) {
        Source source = file.at(number, value);
        if (section.equals("options.extras_require")) {
          require(file, value, key, source, found);
        } else if (section.equals("options") && key.matches("install[-_]requires")) {
          require(file, value, Declarations.REQUIRED, source, found);
        } else if (section.equals("options") && key.matches("tests[-_]require")) {
          require(file, value, "test", source, found);
        } else if (section.equals("metadata") && key.equals("name")) {
          found.name(value);
          found.installable(file, false, file.at(number, line));
        } else if (section.equals("options") && key.matches("python[-_]requires")) {
          found.python(value);
        }
      }
    }
  }

  private static void require(
      ManifestFile file, String value, String extra, Source source, Declarations found) {
    if (value.startsWith("file:")) {
      for (String name : value.substring("file:".length()).split(",", -1)) {
        RequirementsFile.include(file, name, extra, found);
      }
    } else {
      found.require(value, extra, source);
    }
  }
}
