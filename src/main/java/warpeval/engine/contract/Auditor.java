package warpeval.engine.contract;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import warpeval.engine.messages.AuditRequest;
import warpeval.engine.messages.CapturedCalls;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.python.PythonSide;
import warpeval.measure.python.Workload;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.verdict.Scores;

/** Gets a seam's cases run: on its captures, or inside the workload if it has none. */
public record Auditor(
    Recorder recorder,
    Environment environment,
    UserCommands commands,
    Captures captures,
    Seam seam) {
  private static final int LIVE_CALLS = 3;

  /** The process died before it had scored the cases. */
  public static final class Unanswered extends MissingEvidence {
    private static final long serialVersionUID = 1L;

    Unanswered(String detail) {
      super(Gap.Artifact.MEASUREMENT, detail);
    }
  }

  CapturedCalls callsIn(Path copy) {
    return captures.replayedIn(
        copy, seam, recorder.on(seam).capture().map(Capture::method).orElse(null));
  }

  /** For what is worked out once, and kept for as long as the captures. */
  Path folder() {
    return captures.folder().resolve("audit-" + Hashes.brief(seam.id()));
  }

  /** After a case that spoils the CUDA context, a new process starts over and does not run it. */
  Scores ask(AuditRequest request, Map<String, String> variables) {
    Scores scores = askOnce(request, variables);
    if (scores.spoiltBy() == null) {
      return scores;
    }
    recorder.say("a case has spoilt the CUDA context, so a new process takes the others");
    return ask(request.after(scores.spoiltBy()), variables);
  }

  Scores askOnce(AuditRequest request, Map<String, String> variables) {
    Path copy = Path.of(request.captured().root());
    if (request.captured().method() == null) {
      return insideTheWorkload(request, copy, variables);
    }
    try {
      return environment.python().ask(request, copy, variables);
    } catch (PythonSide.NoReply crashed) {
      throw new Unanswered(String.valueOf(crashed.getMessage()));
    }
  }

  private Scores insideTheWorkload(AuditRequest request, Path copy, Map<String, String> variables) {
    Path reply = Disk.folder(folder()).resolve("live.json");
    Disk.delete(reply);
    var live =
        new AuditRequest.Live(
            request, Math.min(LIVE_CALLS, recorder.callsOf(seam).calls()), reply.toString());
    WorkloadRun visit =
        commands.runWorkload(
            commands.workload(copy, variables).visiting(live),
            copy,
            Workload.Mode.VISIT,
            List.of(captures.site(seam)));
    if (!Files.exists(reply)) {
      throw new Unanswered(
          "the workload ended before its calls were checked, with " + visit.finished().failure());
    }
    return PythonSide.read(reply, request.operation(), Scores.class);
  }
}
