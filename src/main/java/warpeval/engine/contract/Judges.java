package warpeval.engine.contract;

import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.UserCommands;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipes;

/** Makes the two judges of a seam's results: one for single calls, and one for whole runs. */
public record Judges(
    Recorder recorder,
    Environment environment,
    Copies copies,
    UserCommands commands,
    Captures captures,
    Recipes recipes,
    Seam seam) {
  /** By the seam's frozen contract. */
  public Scorer ofCalls() {
    return ofCalls(Standard.of(recorder.on(seam).contract().orElseThrow()));
  }

  Scorer ofCalls(Standard standard) {
    return new Scorer(
        recorder,
        copies,
        recipes,
        new Auditor(recorder, environment, commands, captures, seam),
        seam,
        standard);
  }

  public WholeRun ofRuns(Scorer scorer) {
    return new WholeRun(recorder, environment, copies, commands, captures, scorer);
  }
}
