package warpeval.engine.commands;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.choices.Choices;
import warpeval.engine.session.Host;
import warpeval.engine.session.Status;
import warpeval.engine.stages.Stage1Screen;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.Placeholders;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;

/** What a front door needs when its caller is a model, whose word is not the person's. */
public record ModelCommands(Host host, String id) {
  /** The config file, if it now states something that the evaluation has not yet taken from it. */
  public Optional<Choices> changedConfig() {
    Choices file = Amendment.configFile(folder().places());
    Settings taken = evaluation().last(Event.Configured.class).orElseThrow().file();
    // A new plan from a file changes the scope, so the engine asks for approval by itself.
    return Optional.of(file)
        .filter(now -> !now.settings().with(Plan.NONE).equals(taken.with(Plan.NONE)));
  }

  /** From then on, a command that is passed to the engine approves itself. */
  public boolean everApproved() {
    return evaluation().last(Event.Approved.class).isPresent();
  }

  public boolean intentIsOpen() {
    return evaluation().intent().isEmpty();
  }

  /** All that an approval would cover, with this machine's paths. */
  public Scope scope() {
    Scope scope = evaluation().scope().orElseThrow();
    Placeholders paths = host.placeholders(folder(), folder().places());
    Plan plan = scope.plan();
    for (Map.Entry<Plan.Part, String> part : scope.plan().parts().entrySet()) {
      plan = plan.with(part.getKey(), paths.reveal(part.getValue()));
    }
    return new Scope(
        scope.commit(),
        scope.seams(),
        scope.unserved(),
        plan,
        scope.packages(),
        scope.extras(),
        scope.ownCode());
  }

  /**
   * Records each as an inference, which is shown as an assumption and satisfies no gate. One that
   * cites a document also becomes a passage, for the person to confirm.
   */
  public Status propose(List<Proposal> proposals) {
    return new Engine(host)
        .change(
            id,
            session -> {
              if (!session.evaluation().selected().isEmpty()) {
                throw new UserError(
                    "Results already rest on the facts, so no assumption can be added now. Run"
                        + " `start` for a new evaluation.");
              }
              List<Fact> inferred = proposals.stream().map(Proposal::inferred).toList();
              Stage1Screen.requirePlaced(inferred, session.evaluation().screened().seams());
              List<Fact> cited =
                  proposals.stream().flatMap(each -> each.cited(session).stream()).toList();
              session.record(
                  new Event.FactsLearned(
                      Stream.concat(inferred.stream(), cited.stream()).toList()));
              Stage1Screen.settle(session);
              session.report().refresh();
            });
  }

  private Evaluation evaluation() {
    return Journal.read(folder().journal());
  }

  private EvaluationFolder folder() {
    return host.state().byId(id);
  }
}
