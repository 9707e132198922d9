package warpeval.engine.contract;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import warpeval.engine.messages.LowerRequest;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Recorder;
import warpeval.io.AllOrNothingFolder;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;

/** Tries the compiler on a seam whose calls replay, and keeps its modules beside the captures. */
public record SeamCompiler(
    Recorder recorder, Environment environment, Copies copies, Captures captures, Seam seam) {
  /** Empty if the calls do not replay. */
  public Optional<Lowering> lower() {
    Optional<Capture> capture = recorder.on(seam).capture();
    var modules = new AllOrNothingFolder(folder());
    if (capture.isPresent() && (recorder.on(seam).lowering().isEmpty() || !modules.keepIfWhole())) {
      recorder.say("trying the compiler on " + seam.symbol());
      Lowering lowering = modules.fill(() -> ask(capture.get()));
      recorder.record(new Event.Lowered(seam.id(), lowering));
      recorder.say(outcome(lowering));
    }
    return recorder.on(seam).lowering();
  }

  public String module(BackEnd backEnd) {
    return Disk.text(folder().resolve(backEnd.word() + ".py"));
  }

  /** Also one that it made and did not offer, since that holds too little of the time. */
  public Optional<String> anyModule(BackEnd backEnd) {
    return Files.exists(folder().resolve(backEnd.word() + ".py"))
        ? Optional.of(module(backEnd))
        : Optional.empty();
  }

  public String mutant(BackEnd backEnd) {
    return Disk.text(folder().resolve(backEnd.word() + "-mutant.py"));
  }

  private Lowering ask(Capture capture) {
    Path copy = copies.unpatched();
    var request =
        new LowerRequest(
            captures.replayedIn(copy, seam, capture.method()), Disk.folder(folder()).toString());
    try {
      return environment.python().ask(request, copy, Map.of());
    } catch (PythonSide.NoReply crashed) {
      // A fault of the compiler's must not keep recipes and authors from serving the seam.
      return Lowering.refused(
          new Lowering.Remark(seam.path(), seam.line(), String.valueOf(crashed.getMessage())));
    }
  }

  private static String outcome(Lowering lowering) {
    Lowering.Remark refusal = lowering.refusal();
    return refusal == null
        ? "the compiler lowered %d%% of its replayed time"
            .formatted(Math.round(100 * lowering.share()))
        : "the compiler refuses it: " + refusal.text();
  }

  private Path folder() {
    return captures.folder().resolve("lowered-" + Hashes.brief(seam.id()));
  }
}
