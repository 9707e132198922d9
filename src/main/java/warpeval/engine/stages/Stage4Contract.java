package warpeval.engine.stages;

import warpeval.engine.contract.ContractItems;
import warpeval.engine.contract.Judges;
import warpeval.engine.contract.Oracles;
import warpeval.engine.contract.Scorer;
import warpeval.engine.contract.Standard;
import warpeval.engine.work.Pace;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipes;
import warpeval.verdict.Scores;

/** Stage 4: settles what is right, scores today's code by it, and freezes the contract. */
record Stage4Contract(
    Recorder recorder, Recipes recipes, Oracles oracles, Judges judges, Seam seam) {
  private static final double WORTH_SAYING_SECONDS = 30;

  void run() {
    var stated = Contract.Stated.in(recorder.evaluation().settings());
    if (recorder.on(seam).contractHolds(stated)) {
      return;
    }
    sayIfSlow();

    Scorer scorer = oracles.choose();
    Standard standard = scorer.standard();
    Scores today = scorer.today();
    RunCoverage wholeRun = judges.ofRuns(scorer).coverage();
    var terms = new ContractItems(recorder.evaluation(), recipes, scorer, wholeRun);
    var contract =
        new Contract(
            standard.binding(),
            oracles.words(standard),
            standard.reference(),
            standard.tolerance(),
            stated,
            new Contract.Incumbent(
                recorder.saveReply(
                    recorder.on(seam).fileStem() + "-baseline-audit", "audit", today),
                today.outputsOnReal(),
                today.wrongOnReal(),
                today.maxErrorOnReal(),
                today.defects()),
            terms.items(),
            terms.limits(),
            standard.loopState(),
            wholeRun);
    recorder.record(
        new Event.ContractFrozen(
            seam.id(),
            contract,
            recorder.saveJson(recorder.on(seam).fileStem(), "-contract.json", contract)));
    recorder.say(
        "%s %s %s; its contract is frozen"
            .formatted(
                recorder.on(seam).label(),
                seam.symbol(),
                contract
                    .bound()
                    .map(binding -> "is " + recipes.named(binding.recipe()).title())
                    .orElse(
                        recorder.on(seam).servedByCompiler()
                            ? "is served by the compiler"
                            : "is served by no recipe")));
    recorder.on(seam).dispute().ifPresent(recorder::say);
    if (today.wrongOnReal() > 0) {
      recorder.say(
          "today's code gets %d of %d outputs wrong on the workload's own inputs"
              .formatted(today.wrongOnReal(), today.outputsOnReal()));
    }
  }

  private void sayIfSlow() {
    double call = recorder.callsOf(seam).secondsPerCall();
    if (Pace.ofTheChecks(call) > WORTH_SAYING_SECONDS) {
      recorder.say(
          "a call of %s takes %s, so its checks may add about %s"
              .formatted(seam.symbol(), Figures.time(call), Figures.time(Pace.ofTheChecks(call))));
    }
  }
}
