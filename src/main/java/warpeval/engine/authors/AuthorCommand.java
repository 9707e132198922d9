package warpeval.engine.authors;

import java.nio.file.Path;
import java.util.Map;
import warpeval.engine.session.Session;
import warpeval.engine.work.Copies;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.process.Finished;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.CopyChanges;
import warpeval.repo.patches.Patches;

/** Prepares for an outside author, and runs the one that {@code --author} names. */
public record AuthorCommand(
    Session session,
    Snapshot snapshot,
    Workspace workspace,
    Copies copies,
    UserCommands commands,
    SkeletonWriter skeletons,
    Seam seam) {
  void writeSkeleton(boolean onWarp) {
    skeletons.write(new Skeleton(session, seam, onWarp));
  }

  void run(String command, boolean onWarp) {
    var submissions = new PatchIntake(session, snapshot, seam, onWarp);
    Brief brief = Brief.of(session, snapshot, seam, onWarp);
    workspace.say(
        "asking the author for a %s patch, attempt %d".formatted(brief.kind(), brief.attempt()));
    Path copy = copies.fresh("_author", Map.of());
    var before = CopyChanges.from(snapshot, copy);
    Path input = workspace.scratch().resolve("brief.md");
    Disk.write(input, brief.text());
    Map<String, String> variables =
        Map.of(
            "WARP_EVAL_KIND", brief.kind(),
            "WARP_EVAL_ATTEMPT", String.valueOf(brief.attempt()),
            "WARP_EVAL_ENABLE", brief.enable());
    Finished finished =
        commands.run("exec <" + Quoting.shell(input.toString()) + "\n" + command, copy, variables);
    if (!workspace.setAside(finished).ok()) {
      // An author that could not start or sign in has made no attempt.
      throw new MissingEvidence(
          Gap.Artifact.PATCH, "the --author command ended with " + finished.failure());
    }
    try {
      submissions.add(before.changes(), Route.Author.COMMAND, null, null, null);
    } catch (Patches.Rejected refused) {
      workspace.say(submissions.recordRefusal(String.valueOf(refused.getMessage())));
    }
  }
}
