package warpeval.engine.commands;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import warpeval.io.UserError;
import warpeval.journal.Journal;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.Patches;
import warpeval.repo.snapshots.Snapshots;
import warpeval.report.document.ReportFiles;
import warpeval.validate.skill.PatchTarget;

/** Tries a report's patches on the code that it pins, for {@code validate --repo}. */
record PinnedRepository(Path repo, Path report) implements PatchTarget {
  private static final int CONTENT_HASH_LENGTH = 64;

  PinnedRepository {
    if (!Files.isDirectory(repo)) {
      throw new UserError(
          "--repo " + repo + " is not a folder. Name the repository that the report is about.");
    }
  }

  @Override
  public Optional<String> refusal(String commit, byte[] patch) {
    try (Snapshot pinned = open(commit)) {
      Patches.apply(pinned, patch);
      return Optional.empty();
    } catch (Patches.Rejected | UserError refused) {
      return Optional.of(String.valueOf(refused.getMessage()));
    }
  }

  private Snapshot open(String commit) {
    if (commit.length() != CONTENT_HASH_LENGTH) {
      return Snapshots.open(repo, commit, false);
    }
    Path list = report.resolve(ReportFiles.TARGET_FILES);
    Path journal = report.resolve(ReportFiles.JOURNAL);
    return Files.exists(list) && Files.isRegularFile(journal, LinkOption.NOFOLLOW_LINKS)
        ? Snapshots.listed(repo, Journal.read(journal).start().target(), list)
        : Snapshots.plain(repo);
  }
}
