package warpeval.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.gates.IntentQuestion;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;

/** The checkpoint's two questions, with the statements that bear on them. */
record Questions(Evaluation evaluation, NextCommands next) {
  private static final int MOST_STATEMENTS = 8;

  List<String> lines() {
    IntentQuestion question = evaluation.intentQuestion();
    List<String> lines =
        new ArrayList<>(
            evaluation.intent().map(intent -> settled(intent, question)).orElseGet(this::open));
    Optional<Fact> settling =
        evaluation.answer().isEmpty() ? question.permission() : Optional.empty();
    Stream.concat(question.open().stream(), evaluation.facts().quotedOnGates().stream())
        .filter(fact -> !settling.equals(Optional.of(fact)))
        .map(Questions::statement)
        .distinct()
        .limit(MOST_STATEMENTS)
        .forEach(lines::add);
    lines.add(
        (evaluation.intent().isEmpty() ? "" : "AWAITING AUTHORIZATION — ")
            + "2. Do you approve this scope? Nothing runs until you do; --decline refuses.");
    boolean runsNothing = evaluation.settings().plan().get(Plan.Part.WORKLOAD).isEmpty();
    lines.add("Next: " + next.of(evaluation).get(0) + (runsNothing ? " --workload 'COMMAND'" : ""));
    return lines;
  }

  private List<String> settled(Intent intent, IntentQuestion question) {
    String by =
        evaluation.answer().isPresent()
            ? "your answer"
            : question.permission().orElseThrow().source().cite();
    return List.of("1. Intent is settled: " + intent.word() + ", by " + by + ".");
  }

  private List<String> open() {
    return List.of(
        "AWAITING INTENT — 1. May Warp be prototyped and benchmarked? Answer with `"
            + next.command("intent ANSWER")
            + "`:",
        "  optional: as a back end with a named extra, a soft import and today's code as fallback;"
            + " the default install is unchanged",
        "  any: with no packaging conditions.   no: no, or undecided, which ends the evaluation at"
            + " Gate A");
  }

  private static String statement(Fact fact) {
    return "  Stated: %s  Settle it with `resume --fact %s=%s`."
        .formatted(
            fact.source().cite(),
            fact.key().key(),
            fact.key().kind() == FactKey.Kind.YES_NO ? "yes` or `=no" : "VALUE");
  }
}
