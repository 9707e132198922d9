package warpeval.screen.manifests;

import warpeval.screen.manifests.syntax.ManifestFile;

/** Reads the headers of a wheel's METADATA or an sdist's PKG-INFO. */
final class CoreMetadata {
  private CoreMetadata() {}

  static void read(ManifestFile file, Declarations found) {
    int number = 0;
    for (String line : file.lines()) {
      if (line.isEmpty()) {
        break;
      }
      number++;
      String[] header = line.split(":", 2);
      if (header.length == 2 && header[0].equalsIgnoreCase("Name")) {
        found.name(header[1]);
        found.packagedAs("built distribution", file.at(number, line));
      } else if (header.length == 2 && header[0].equalsIgnoreCase("Requires-Dist")) {
        found.require(header[1], Declarations.REQUIRED, file.at(number, header[1]));
      }
    }
  }
}
