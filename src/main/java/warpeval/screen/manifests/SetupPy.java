package warpeval.screen.manifests;

import warpeval.protocol.target.Source;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.PythonLiterals;
import warpeval.screen.manifests.syntax.PythonLiterals.Text;
import warpeval.screen.manifests.syntax.PythonLiterals.Value;

/** Reads the literal arguments of setup.py, which is never run. */
final class SetupPy {
  private SetupPy() {}

  static void read(ManifestFile file, Declarations found) {
    var script = new PythonLiterals(file.text());
    script.argument("name").filter(Value::complete).stream()
        .flatMap(name -> name.texts().stream())
        .forEach(name -> found.name(name.text()));
    found.installable(
        file, script.argument("ext_modules").isPresent(), new Source(file.path(), ""));
    script.argument("python_requires").filter(Value::complete).stream()
        .flatMap(range -> range.texts().stream())
        .forEach(range -> found.python(range.text()));
    script
        .argument("install_requires")
        .ifPresent(value -> declare(file, "install_requires", value, "", found));
    script
        .argument("extras_require")
        .ifPresent(
            extras -> {
              declare(file, "extras_require", extras, "optional", found);
              extras.entries().forEach((key, value) -> declare(file, key, value, key, found));
            });
    script
        .argument("tests_require")
        .ifPresent(value -> declare(file, "tests_require", value, "test", found));
  }

  /** {@code group} is an extra, and may end in a colon and a marker. */
  private static void declare(
      ManifestFile file, String key, Value value, String group, Declarations found) {
    String[] parts = group.split(":", 2);
    for (Text text : value.texts()) {
      for (String line : text.text().lines().map(RequirementsFile::withoutComment).toList()) {
        if (!line.isEmpty()) {
          String marker = parts.length == 2 && !line.contains(";") ? ";" + parts[1] : "";
          found.require(line + marker, parts[0], file.at(text.line(), line));
        }
      }
    }
    if (!value.complete() && parts[0].isEmpty()) {
      found.passOn(
          new Source(file.find("", key).place(), "what " + file.path() + " computes"), parts[0]);
    }
  }
}
