package warpeval.journal;

import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where an evaluation's things are on this machine. This stays out of the journal, which travels.
 *
 * @param out where the user asked for the report, if anywhere
 * @param report the report directory, once it exists
 */
public record Places(
    int version,
    String repo,
    String startedFrom,
    String startedAt,
    @Nullable String config,
    List<String> packages,
    @Nullable String out,
    @Nullable String report) {
  public static final int VERSION = 1;

  public Places {
    try {
      Instant.parse(startedAt);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** What lay in the target has moved with it. */
  public Places movedTo(Path newRepo) {
    UnaryOperator<String> moved =
        path ->
            Path.of(path).startsWith(repo)
                ? newRepo.resolve(Path.of(repo).relativize(Path.of(path))).toString()
                : path;
    return new Places(
        version,
        newRepo.toString(),
        moved.apply(startedFrom),
        startedAt,
        config == null ? null : moved.apply(config),
        packages.stream().map(moved).toList(),
        out == null ? null : moved.apply(out),
        report == null ? null : moved.apply(report));
  }

  public Places withReport(Path directory) {
    return new Places(
        version, repo, startedFrom, startedAt, config, packages, out, directory.toString());
  }

  public Places withOut(Path directory) {
    return new Places(
        version, repo, startedFrom, startedAt, config, packages, directory.toString(), report);
  }
}
