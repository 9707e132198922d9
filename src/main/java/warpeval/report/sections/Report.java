package warpeval.report.sections;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.target.Target;
import warpeval.report.document.Section;
import warpeval.report.seam.SeamData;
import warpeval.report.seam.SeamSection;

/**
 * The facts of a report. The Markdown, the HTML and {@code report.json} are all made of it.
 *
 * @param packages the installed packages that were evaluated with the target, as paths in a patch
 * @param seams the main figures, for programs
 * @param sections the text, for people
 */
public record Report(
    String schema,
    String project,
    String commit,
    String date,
    String state,
    String stateDetail,
    String workload,
    List<String> packages,
    List<SeamData> seams,
    List<Section> sections) {
  public static final String FRAMING =
      "Warp is the option under evaluation, and no adoption advice follows.";
  static final String SCHEMA = "warp-evaluation/v1";

  /** The drivers are their paths within the report. */
  public static Report of(Evaluation evaluation, List<String> drivers) {
    Target target = evaluation.start().target();
    Plan plan = evaluation.settings().plan();
    var outcome = new Outcome(evaluation);
    List<Section> sections = new ArrayList<>();
    sections.add(new Opening(evaluation).section());
    sections.add(new CensusSection(evaluation).section());
    evaluation
        .selected()
        .forEach(
            seamState ->
                sections.add(
                    new SeamSection(evaluation, seamState, outcome.state().equals("complete"))
                        .section()));
    CombinedSection.of(evaluation).ifPresent(sections::add);
    CorrectnessSection.of(evaluation).ifPresent(sections::add);
    sections.add(new Caveats(evaluation).section());
    sections.add(new EnvironmentSection(evaluation, drivers).section());
    return new Report(
        SCHEMA,
        target.name(),
        target.commit(),
        evaluation.start().date(),
        outcome.state(),
        outcome.detail().plain(),
        plan.get(Plan.Part.WORKLOAD).orElse("")
            + plan.get(Plan.Part.WINDOW).map(calls -> " (window " + calls + ")").orElse(""),
        target.packages().stream().map(name -> target.prefix() + name).toList(),
        evaluation.selected().stream().map(SeamData::of).toList(),
        sections);
  }

  /** Every file that the text links or draws a figure from. */
  public List<String> files() {
    return sections.stream().flatMap(Section::files).distinct().toList();
  }

  public Report withoutExhibits() {
    return new Report(
        schema,
        project,
        commit,
        date,
        state,
        stateDetail,
        workload,
        packages,
        seams,
        sections.stream().map(Section::withoutExhibits).toList());
  }
}
