package warpeval.report.sections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.measured.Census;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Prose;

/** What "contract passed" covers and what it leaves out, in one line. */
record CheckCoverage(Evaluation evaluation) {
  /** Empty until a patch has passed. Seams that are checked alike share their words. */
  Prose line() {
    List<SeamState> checked =
        evaluation.selected().stream()
            .filter(state -> passed(state).findAny().isPresent())
            .filter(state -> state.contract().orElseThrow().wholeRun() != null)
            .toList();
    boolean alike = checked.stream().map(this::words).distinct().count() < 2;
    return Prose.join(
            "; ",
            checked.stream()
                .limit(alike ? 1 : checked.size())
                .map(state -> (alike ? "" : "in " + state.label() + ", ") + words(state)))
        .within("each patch that passed was checked in {}");
  }

  private String words(SeamState state) {
    RunCoverage run = requireNonNull(state.contract().orElseThrow().wholeRun());
    List<String> compared = new ArrayList<>(run.compared());
    List<String> left = new ArrayList<>(run.notCompared());
    boolean spread =
        passed(state)
            .flatMap(route -> Stream.ofNullable(route.audit()))
            .allMatch(audit -> requireNonNullElse(audit.spreadCalls(), 0) > 0);
    if (!run.alone()) {
      compared.add(
          0,
          spread
              ? "captured and made-up calls, calls spread over the run"
              : "captured and made-up calls");
      if (!spread && calls(state) > 1) {
        left.add("calls spread over the run, which could not be saved");
      }
    }
    return String.join(", ", compared)
        + (left.isEmpty() ? "" : ", and not in " + String.join(" or in ", left));
  }

  private long calls(SeamState state) {
    return evaluation
        .census()
        .flatMap(census -> census.stage(state.seam()))
        .map(Census.Stage::calls)
        .orElse(0L);
  }

  private static Stream<Route> passed(SeamState state) {
    return state.routes().stream().filter(route -> route.status() == Route.Status.PASSED);
  }
}
