package warpeval.engine.routes;

import java.nio.file.Path;
import java.util.Map;
import warpeval.engine.session.Session;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Lacking;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.lab.Lab;
import warpeval.measure.process.Finished;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.repo.CopyChanges;
import warpeval.repo.Patches;
import warpeval.repo.Snapshot;

/** Prepares for an outside author, and runs the one that {@code --author} names. */
public record AuthorCommand(
    Session session,
    Snapshot snapshot,
    Lab lab,
    Copies copies,
    UserCommands commands,
    SkeletonWriter skeletons,
    Seam seam) {
  void writeSkeleton(boolean onWarp) {
    skeletons.write(new Skeleton(session, seam, onWarp));
  }

  void run(String command, boolean onWarp) {
    var submissions = new Submissions(session, snapshot, seam, onWarp);
    Brief brief = Brief.of(session, snapshot, seam, onWarp);
    lab.say(
        "asking the author for a %s patch, attempt %d".formatted(brief.kind(), brief.attempt()));
    Path copy = copies.fresh("_author", Map.of());
    var before = CopyChanges.from(snapshot, copy);
    Path input = lab.scratch().resolve("brief.md");
    Disk.write(input, brief.text());
    Map<String, String> variables =
        Map.of(
            "WARP_EVAL_KIND", brief.kind(),
            "WARP_EVAL_ATTEMPT", String.valueOf(brief.attempt()),
            "WARP_EVAL_ENABLE", brief.enable());
    Finished finished =
        commands.run("exec <" + Quoting.shell(input.toString()) + "\n" + command, copy, variables);
    if (!lab.setAside(finished).ok()) {
      // An author that could not start or sign in has made no attempt.
      throw new Lacking(
          Gap.Artifact.PATCH, "the --author command ended with " + finished.failure());
    }
    try {
      submissions.add(before.changes(), Solution.Author.COMMAND, null, null, null);
    } catch (Patches.Rejected refused) {
      lab.say(submissions.recordRefusal(String.valueOf(refused.getMessage())));
    }
  }
}
