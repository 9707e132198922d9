package warpeval.journal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.io.UserError;

/** The folder that holds every evaluation of this user. */
public record StateFolder(Path path) {
  public static StateFolder of(
      Map<String, String> environment, Path workingDirectory, Path userHome) {
    return on(System.getProperty("os.name", ""), environment, workingDirectory, userHome);
  }

  static StateFolder on(
      String system, Map<String, String> environment, Path workingDirectory, Path userHome) {
    Function<String, Optional<String>> variable =
        name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    boolean windows = system.startsWith("Windows");
    String usual =
        windows
            ? "AppData/Local"
            : system.startsWith("Mac") ? "Library/Application Support" : ".local/state";
    Path platform =
        variable
            .apply(windows ? "LOCALAPPDATA" : "XDG_STATE_HOME")
            .map(Path::of)
            .filter(Path::isAbsolute)
            .orElse(userHome.resolve(usual));
    // No shell expands the ~ of a variable that is set in an MCP client's settings.
    Optional<Path> chosen =
        variable
            .apply("WARP_EVAL_HOME")
            .map(
                path ->
                    path.startsWith("~/")
                        ? userHome.resolve(path.substring(2))
                        : workingDirectory.resolve(path));
    return new StateFolder(chosen.orElse(platform.resolve("warp-eval")).normalize());
  }

  public EvaluationFolder create(String project) {
    String name =
        project.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
    String stem = name.isEmpty() ? "target" : name.substring(0, Math.min(name.length(), 32));
    Path folder;
    do {
      folder =
          Disk.folder(evaluations())
              .resolve(stem + "-" + UUID.randomUUID().toString().substring(0, 4));
    } while (Files.exists(folder));
    return new EvaluationFolder(Disk.folder(folder));
  }

  public void requireWritable() {
    if (!Disk.writable(path)) {
      throw new HostError(
          "The state folder "
              + path
              + " cannot be written. Set WARP_EVAL_HOME to a folder that can.");
    }
  }

  /** Oldest first. One that cannot be opened does not hide the others. */
  public List<EvaluationFolder> all() {
    return folders()
        .filter(EvaluationFolder::hasPlaces)
        .sorted(Comparator.comparing(folder -> Instant.parse(folder.places().startedAt())))
        .toList();
  }

  /** Those that {@link #all} leaves out. */
  public List<EvaluationFolder> unreadable() {
    return folders().filter(folder -> !folder.hasPlaces()).toList();
  }

  private Stream<EvaluationFolder> folders() {
    return Disk.list(evaluations()).stream()
        .map(EvaluationFolder::new)
        .filter(EvaluationFolder::exists);
  }

  public EvaluationFolder byId(String id) {
    return folders()
        .filter(folder -> folder.id().equals(id))
        .findFirst()
        .orElseThrow(
            () -> new UserError("There is no evaluation " + id + ". `list` shows the ids."));
  }

  public EvaluationFolder startedFrom(Path directory) {
    return latest(folder -> folder.places().startedFrom().equals(directory.toString()))
        .orElseThrow(
            () ->
                new UserError(
                    "No evaluation was started from this folder. Run `start REPO` first, or pass an"
                        + " --id from `list`."));
  }

  public Optional<EvaluationFolder> latest(Predicate<EvaluationFolder> wanted) {
    return all().stream().filter(wanted).reduce((earlier, later) -> later);
  }

  private Path evaluations() {
    return path.resolve("evaluations");
  }
}
