package warpeval.journal;

import java.nio.file.Path;
import java.util.List;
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

  public Places withReport(Path directory) {
    return new Places(
        version, repo, startedFrom, startedAt, config, packages, out, directory.toString());
  }

  public Places withOut(Path directory) {
    return new Places(
        version, repo, startedFrom, startedAt, config, packages, directory.toString(), report);
  }
}
