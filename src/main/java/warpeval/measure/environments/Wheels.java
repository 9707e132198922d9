package warpeval.measure.environments;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.io.Disk;
import warpeval.io.UserError;

/** A folder of wheels that takes the place of the package index, on a host that reaches none. */
public record Wheels(Path folder, Path pip) {
  public static final String VARIABLE = "WARP_EVAL_WHEELS";

  public static Optional<Wheels> of(Map<String, String> environment) {
    return Optional.ofNullable(environment.get(VARIABLE))
        .filter(name -> !name.isEmpty())
        .map(name -> Path.of(name).toAbsolutePath())
        .map(folder -> new Wheels(folder, pipIn(folder)));
  }

  private static Path pipIn(Path folder) {
    return Disk.list(folder).stream()
        .filter(file -> Disk.name(file).matches("pip-.*\\.whl"))
        .findFirst()
        .orElseThrow(
            () ->
                new UserError(
                    "%s names %s, which holds no wheel of pip. Put one there, or unset the variable."
                        .formatted(VARIABLE, folder)));
  }

  /** pip runs from its own wheel, since such a host's Python often has none. */
  List<String> installer(Path python) {
    return List.of(
        python.toString(),
        pip.resolve("pip").toString(),
        "--isolated",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--no-index",
        "--find-links",
        folder.toUri().toString());
  }
}
