package warpeval.report.sections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.measured.Census;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamWork;
import warpeval.report.document.Prose;

/** What "contract passed" covers and what it leaves out, in one line. */
record Compared(Evaluation evaluation) {
  /** Empty until a patch has passed. Seams that are checked alike share their words. */
  Prose line() {
    List<SeamWork> checked =
        evaluation.selected().stream()
            .filter(work -> passed(work).findAny().isPresent())
            .filter(work -> work.contract().orElseThrow().wholeRun() != null)
            .toList();
    boolean alike = checked.stream().map(this::words).distinct().count() < 2;
    return Prose.join(
            "; ",
            checked.stream()
                .limit(alike ? 1 : checked.size())
                .map(work -> (alike ? "" : "in " + work.label() + ", ") + words(work)))
        .within("a patch that passed was compared in: {}");
  }

  private String words(SeamWork work) {
    RunCoverage run = requireNonNull(work.contract().orElseThrow().wholeRun());
    List<String> compared = new ArrayList<>(run.compared());
    List<String> left = new ArrayList<>(run.notCompared());
    boolean spread =
        passed(work)
            .flatMap(route -> Stream.ofNullable(route.audit()))
            .allMatch(audit -> requireNonNullElse(audit.spreadCalls(), 0) > 0);
    if (!run.alone()) {
      compared.add(
          0,
          spread
              ? "captured and made-up calls, calls spread over the run"
              : "captured and made-up calls");
      if (!spread && calls(work) > 1) {
        left.add("calls spread over the run, which could not be saved");
      }
    }
    return String.join(", ", compared)
        + (left.isEmpty() ? "" : ", and not in " + String.join(" or in ", left));
  }

  private long calls(SeamWork work) {
    return evaluation
        .census()
        .flatMap(census -> census.stage(work.seam()))
        .map(Census.Stage::calls)
        .orElse(0L);
  }

  private static Stream<Solution> passed(SeamWork work) {
    return work.solutions().stream().filter(route -> route.status() == Solution.Status.PASSED);
  }
}
