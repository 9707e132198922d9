package warpeval.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.protocol.Audit;
import warpeval.protocol.Binding;
import warpeval.protocol.Claim;
import warpeval.protocol.Figures;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Solution;
import warpeval.report.Report.Note;

/** The section on correctness, which exists once any patch has been checked. */
final class CorrectnessNotes {
  private CorrectnessNotes() {}

  static Optional<Report.Correctness> of(List<SeamWork> selected) {
    List<SeamWork> checked =
        selected.stream()
            .filter(work -> work.solutions().stream().anyMatch(CorrectnessNotes::ran))
            .toList();
    if (checked.isEmpty()) {
      return Optional.empty();
    }
    // One route speaks for a seam, or the same output would be counted once for each.
    List<Audit> counted =
        checked.stream()
            .flatMap(
                work ->
                    work.solutions().stream()
                        .filter(route -> route.onWarp() || route.status() == Solution.Status.PASSED)
                        .flatMap(route -> Stream.ofNullable(route.audit()))
                        .reduce((earlier, later) -> later)
                        .stream())
            .toList();
    return Optional.of(
        new Report.Correctness(
            perSeam(checked, work -> work.contract().orElseThrow().oracle())
                + ". It scores today's code too.",
            "yes. "
                + perSeam(checked, work -> work.contract().orElseThrow().item("values").text())
                + ".",
            perSeam(checked, CorrectnessNotes::mutants) + ".",
            counted.stream().mapToInt(Audit::corrected).sum(),
            counted.stream().mapToInt(Audit::regressed).sum(),
            checked.stream().flatMap(work -> notes(work).stream()).toList()));
  }

  private static boolean ran(Solution route) {
    return route.audit() != null || route.status() == Solution.Status.FAILED;
  }

  private static String perSeam(List<SeamWork> seams, Function<SeamWork, String> text) {
    return seams.stream()
        .map(work -> work.label() + ": " + text.apply(work))
        .collect(joining(". "));
  }

  private static String mutants(SeamWork work) {
    return work.solutions().stream()
        .filter(CorrectnessNotes::ran)
        .map(
            route ->
                route.name()
                    + (route.mutant() == null
                        ? " failed it unaltered"
                        : " fails it when " + route.mutant()))
        .collect(joining("; "));
  }

  private static List<Note> notes(SeamWork work) {
    Binding binding = work.contract().orElseThrow().binding();
    List<String> defects =
        work.solutions().stream()
            .flatMap(route -> Stream.ofNullable(route.audit()))
            .flatMap(audit -> audit.incumbentDefects().stream())
            .distinct()
            .toList();
    List<Note> notes = new ArrayList<>();
    notes.add(
        Note.of(
            Claim.measured(
                work.label() + ", today's code",
                "all %d captured outputs agree with the oracle%s.%s"
                    .formatted(
                        binding.outputs(),
                        error(binding.maxError()),
                        defects.isEmpty()
                            ? ""
                            : " It rejects these adversarial inputs, or disagrees with the oracle"
                                + " on them: "
                                + String.join("; ", defects)
                                + "."))));
    for (Solution route : work.solutions()) {
      Audit audit = route.audit();
      String topic = work.label() + ", " + route.name();
      if (audit != null) {
        notes.add(
            Note.of(
                Claim.measured(
                    topic,
                    "%s on %d cases with %d outputs%s; %d corrected and %d regressed.%s"
                        .formatted(
                            route.status() == Solution.Status.FAILED ? "failed" : "passed",
                            audit.cases(),
                            audit.outputs(),
                            error(audit.maxError()),
                            audit.corrected(),
                            audit.regressed(),
                            audit.fallbacks().isEmpty()
                                ? ""
                                : " Left to today's code: "
                                    + String.join("; ", audit.fallbacks())
                                    + ".")),
                audit.file()));
      } else if (route.status() == Solution.Status.WRITTEN) {
        notes.add(
            Note.of(
                Claim.unknown(topic, "it has not run, so nothing in this section speaks of it.")));
      }
    }
    return notes;
  }

  private static String error(double largest) {
    return largest > 0 ? " (largest error on real calls " + Figures.scientific(largest) + ")" : "";
  }
}
