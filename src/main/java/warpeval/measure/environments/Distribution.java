package warpeval.measure.environments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.protocol.target.Dependency;

/** An installed distribution, by the folder of its metadata. */
record Distribution(Path info) {
  static Stream<Distribution> in(Path site) {
    return Disk.list(site).stream()
        .filter(each -> Disk.name(each).endsWith(".dist-info"))
        .filter(each -> Files.exists(each.resolve("RECORD")))
        .map(Distribution::new);
  }

  String name() {
    return Dependency.nameIn(Disk.name(info).replaceFirst("-.*", ""));
  }

  Path site() {
    return info.resolveSibling("");
  }

  /** Those under its site, from there. */
  List<String> files() {
    return Disk.text(info.resolve("RECORD"))
        .lines()
        .map(line -> line.replaceFirst(",[^,]*,[^,]*$", "").replaceAll("^\"|\"$", ""))
        .filter(path -> !path.isEmpty() && !path.startsWith("/") && !path.contains(".."))
        .toList();
  }

  /** With the folders that this leaves empty, which Python would take for packages. */
  void remove() {
    for (String path : files()) {
      Path file = site().resolve(path);
      Disk.delete(file);
      for (Path folder = file.resolveSibling("");
          !folder.equals(site()) && Disk.list(folder).isEmpty();
          folder = folder.resolveSibling("")) {
        Disk.delete(folder);
      }
    }
  }
}
