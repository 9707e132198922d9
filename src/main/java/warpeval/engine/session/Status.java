package warpeval.engine.session;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.io.Quoting;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Placeholders;
import warpeval.journal.Places;
import warpeval.measure.workspace.SlurmQueue;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.facts.Passage;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.state.State;
import warpeval.protocol.target.Seam;
import warpeval.terminal.NextCommands;
import warpeval.terminal.PassageText;
import warpeval.terminal.StatusText;

/** Where an evaluation stands, for a program and, in {@code message}, for a person. */
public record Status(
    String schema,
    String id,
    State state,
    int stage,
    @Nullable String gate,
    @Nullable String missing,
    @Nullable String report,
    String repo,
    String commit,
    List<String> next,
    String message,
    List<PassageStatus> passages,
    List<SeamStatus> seams) {
  /** One passage that waits for the user's reading. */
  public record PassageStatus(
      int number,
      String place,
      String quote,
      @Nullable String gate,
      List<String> asserts,
      String scope,
      String effect,
      boolean proposed) {}

  /** One seam that stage 1 found. */
  public record SeamStatus(
      String path,
      String symbol,
      int line,
      @JsonProperty("class") @Nullable String pattern,
      String status,
      @Nullable String gate,
      @Nullable String reason) {}

  public static Status of(Host host, EvaluationFolder folder, Evaluation evaluation, boolean busy) {
    Places places = folder.places();
    State state = evaluation.state();
    var next = new NextCommands(host.command(), folder.id(), places.report());
    Placeholders placeholders = host.placeholders(folder, places);
    String message =
        new StatusText(
                evaluation, next, host.showsNvidiaDriver(), busy, jobs(host, folder, evaluation))
            .text();
    return new Status(
        "warp-eval/status/v1",
        folder.id(),
        state,
        evaluation.stage(),
        state == State.ABORT ? letter(evaluation.abort()) : null,
        state == State.INCOMPLETE ? evaluation.missing().orElseThrow().artifact().words() : null,
        places.report(),
        places.repo(),
        evaluation.start().target().commit(),
        next.of(evaluation),
        Quoting.printable(placeholders.reveal(message)),
        evaluation.facts().openPassages().stream()
            .map(passage -> passage(passage, placeholders))
            .toList(),
        evaluation.seams().stream().map(Status::seam).toList());
  }

  private static List<String> jobs(Host host, EvaluationFolder folder, Evaluation evaluation) {
    return evaluation.authorization().stream()
        .map(
            approved ->
                new SlurmQueue(
                    new Workspace(
                        approved,
                        host.runner(),
                        folder.scratch(),
                        Path.of(folder.places().repo()),
                        host.environment(),
                        host.progress())))
        .flatMap(queue -> queue.entries(SlurmQueue.submitted(folder.scratch())).stream())
        .map(SlurmQueue.Entry::text)
        .toList();
  }

  private static PassageStatus passage(Passage passage, Placeholders placeholders) {
    return new PassageStatus(
        passage.number(),
        passage.source().place(),
        placeholders.revealQuotation(passage.source().quote()),
        passage.gate().orElse(null),
        passage.isUndirected()
            ? List.of()
            : passage.facts().stream().map(fact -> fact.key().key() + "=" + fact.value()).toList(),
        passage.scope(),
        PassageText.effect(passage),
        passage.isProposed());
  }

  private static SeamStatus seam(SeamState seamState) {
    Seam seam = seamState.seam();
    String status =
        seamState
            .removal()
            .map(removal -> seamState.number() > 0 ? "aborted" : "screened out")
            .orElse(seamState.measuredEndToEnd() ? "measured" : "hypothesis");
    return new SeamStatus(
        seam.path(),
        seam.symbol(),
        seam.line(),
        Optional.ofNullable(seam.match()).map(match -> match.pattern().code()).orElse(null),
        status,
        letter(seamState.removal()),
        seamState.removal().map(Removal::title).orElse(null));
  }

  private static @Nullable String letter(Optional<Removal> removal) {
    return removal.filter(each -> each.kind() == Removal.Kind.GATE).map(Removal::name).orElse(null);
  }
}
