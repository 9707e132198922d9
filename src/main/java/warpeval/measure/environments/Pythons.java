package warpeval.measure.environments;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.VersionRange;

/** The Pythons of this host that the tool can run in, known by their names. None is started. */
public record Pythons(Map<String, String> variables) {
  private static final Pattern NAME = Pattern.compile("python3\\.\\d{1,3}");

  public boolean has(VersionRange range) {
    return in(range).findAny().isPresent();
  }

  /** The oldest first, since older packages have no wheels for a later Python. */
  Stream<Path> in(VersionRange range) {
    return folders()
        .filter(Files::isReadable)
        .flatMap(folder -> Disk.list(folder).stream())
        .filter(file -> NAME.matcher(Disk.name(file)).matches() && Files.isExecutable(file))
        .filter(file -> serves(range, series(file)))
        .sorted(Comparator.comparing(Pythons::series, VersionRange::compare));
  }

  static boolean serves(VersionRange range, String series) {
    return range.admitsSeries(series) && VersionRange.compare(series, Setup.OLDEST_PYTHON) >= 0;
  }

  private static String series(Path python) {
    return Disk.name(python).substring("python".length());
  }

  /** A version manager's shim runs only the version that is selected, so its installs count. */
  private Stream<Path> folders() {
    Stream<Path> onPath =
        Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .filter(folder -> folder.startsWith("/"))
            .map(Path::of)
            .flatMap(
                folder ->
                    folder.endsWith("shims")
                        ? Stream.of("versions", "installs/python")
                            .flatMap(installs -> binsIn(folder.resolveSibling(installs)))
                        : Stream.of(folder));
    Stream<Path> ofUv =
        Stream.ofNullable(variables.get("HOME"))
            .flatMap(home -> binsIn(Path.of(home, ".local/share/uv/python")));
    return Stream.concat(onPath, ofUv);
  }

  private static Stream<Path> binsIn(Path installs) {
    return Disk.list(installs).stream().map(each -> each.resolve("bin"));
  }
}
