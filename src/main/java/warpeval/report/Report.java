package warpeval.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.Claim;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.SeamWork;
import warpeval.protocol.Source;
import warpeval.protocol.Target;

/**
 * The facts of a report, as plain text. {@code report.json} and the Markdown are both made of it.
 */
public record Report(
    String schema,
    String project,
    String subsystem,
    String commit,
    String date,
    String authorization,
    String state,
    String stateDetail,
    List<String> summary,
    CensusTable census,
    List<SeamSection> seams,
    @Nullable Correctness correctness,
    List<Claim> caveats,
    List<Claim> environment,
    Map<String, Integer> artifacts) {
  public static final String FRAMING =
      "Warp is the option under evaluation, and no adoption advice follows.";

  /** A claim, and the files of the report that back it. */
  public record Note(Claim claim, List<String> files) {
    static Note of(Claim claim, String... files) {
      return new Note(claim, List.of(files));
    }
  }

  /** Where the time goes. */
  public record CensusTable(String file, String intro, List<CensusRow> rows) {}

  /** The operation is a symbol when there is a location, and plain words when there is none. */
  public record CensusRow(
      String id,
      String operation,
      @Nullable String location,
      Cell time,
      Cell memory,
      String status) {}

  /** One evaluated seam. */
  public record SeamSection(
      String id,
      String symbol,
      String location,
      Claim cause,
      List<Source> lines,
      Claim workload,
      List<SolutionRow> solutions,
      List<RegimeRow> regimes,
      List<Note> findings,
      Map<String, List<Note>> objectives) {}

  /** One variant, against today's code. */
  public record SolutionRow(
      String solution,
      Cell time,
      String timeRatio,
      Cell memory,
      String memoryRatio,
      String evidence,
      @Nullable String patch,
      @JsonProperty("case") @Nullable String name,
      @Nullable String file) {}

  /** Warp against the fastest correct route without it. */
  public record RegimeRow(
      String regime,
      Cell baseline,
      Cell warp,
      String timeRatio,
      Cell baselineMemory,
      Cell warpMemory,
      String memoryRatio) {}

  /** What the patches were checked against, and how they fared. */
  public record Correctness(
      String oracle,
      String tolerances,
      String mutants,
      int corrected,
      int regressed,
      List<Note> notes) {}

  public static Report of(Evaluation evaluation) {
    Target target = evaluation.start().target();
    List<SeamWork> selected = evaluation.selected();
    var outcome = new Outcome(evaluation);
    return new Report(
        "warp-evaluation/v1",
        target.name(),
        selected.isEmpty()
            ? "screened seams"
            : selected.stream().map(work -> work.seam().symbol()).collect(joining(", ")),
        target.commit(),
        evaluation.start().date(),
        outcome.authorization(),
        outcome.state(),
        outcome.detail(),
        outcome.summary(),
        CensusRows.table(evaluation),
        selected.stream().map(work -> new SeamTables(evaluation, work).section()).toList(),
        CorrectnessNotes.of(selected).orElse(null),
        Caveats.of(evaluation),
        Caveats.environment(evaluation),
        Map.of(
            "patches",
                (int)
                    selected.stream()
                        .flatMap(work -> work.solutions().stream())
                        .filter(route -> route.patch() != null)
                        .count(),
            "drivers", (int) selected.stream().filter(work -> work.sweep().isPresent()).count(),
            "sweeps", evaluation.all(Event.Measured.class).size()));
  }
}
