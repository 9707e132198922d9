package warpeval.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Quoting;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;

/**
 * The exact commands that take an evaluation further.
 *
 * @param program how the user calls this tool
 * @param report the report directory, once it exists
 */
public record NextCommands(String program, String id, @Nullable String report) {
  /** Empty when the evaluation has ended with nothing to hand over. */
  public List<String> of(Evaluation evaluation) {
    return switch (evaluation.state()) {
      case AWAITING_INTENT -> List.of(authorize(evaluation, " --intent optional"));
      case AWAITING_AUTHORIZATION -> List.of(authorize(evaluation, ""));
      case DECLINED ->
          List.of(authorize(evaluation, evaluation.intent().isEmpty() ? " --intent optional" : ""));
      case RUNNING -> List.of(command("resume"));
      case INCOMPLETE -> supply(evaluation, evaluation.missing().orElseThrow());
      case ABORT, NO_CANDIDATE, DELIVERED -> validate().stream().toList();
    };
  }

  String command(String words) {
    return program + " " + words + " --id " + id;
  }

  private String authorize(Evaluation evaluation, String intent) {
    return command(
        "authorize --stage "
            + Math.max(
                2,
                evaluation.last(Event.Approved.class).isPresent()
                    ? Math.min(evaluation.stage(), 7)
                    : 2)
            + intent);
  }

  private List<String> supply(Evaluation evaluation, Gap gap) {
    String resume = command("resume");
    if (gap.remedies() != null) {
      return gap.remedies().stream()
          .map(remedy -> resume + options(evaluation, remedy))
          .distinct()
          .toList();
    }
    return switch (gap.artifact()) {
      case WORKLOAD, ENTRY_POINT ->
          List.of(resume + options(evaluation, Remedy.Option.WORKLOAD.remedy()));
      case BOUNDARY ->
          Stream.of("no", "yes")
              .map(
                  answer ->
                      resume
                          + " --fact "
                          + Quoting.shell("fixed-boundary@" + gap.seam() + "=" + answer))
              .toList();
      case MEASUREMENT -> List.of(resume);
      case CUDA_DEVICE ->
          List.of(
              program + " resume " + Quoting.shell(requireNonNull(report)) + " --repo REPO",
              resume + " --runner slurm --sbatch '--gres=gpu:1 --cpus-per-task=8 --mem=32G'");
      case ORACLE -> List.of(resume + options(evaluation, Remedy.Option.ORACLE.remedy()));
      case PATCH -> patch(evaluation, gap);
    };
  }

  /** Once a seam is selected, results rest on how the target is run. */
  private static String options(Evaluation evaluation, Remedy remedy) {
    Remedy.Option option = remedy.option();
    boolean isOpen =
        switch (option) {
          case NONE -> false;
          case WORKLOAD, CHECK, BUILD -> evaluation.selected().isEmpty();
          case PYTHON, WITH -> evaluation.selected().isEmpty() || evaluation.census().isEmpty();
          case TIMEOUT, TOLERANCE, ORACLE -> true;
        };
    Stream<String> values =
        remedy.values().isEmpty()
            ? Stream.of(option.placeholder())
            : remedy.values().stream().map(Quoting::shell);
    String flag = " --" + option.name().toLowerCase(Locale.ROOT) + " ";
    return isOpen ? values.map(value -> flag + value).collect(joining()) : "";
  }

  private List<String> patch(Evaluation evaluation, Gap gap) {
    String seam = " --seam " + Quoting.shell(gap.seam());
    boolean baseline =
        evaluation.selected().stream()
            .anyMatch(state -> state.seam().id().equals(gap.seam()) && state.owesOutsideBaseline());
    List<String> commands =
        new ArrayList<>(
            List.of(
                command("brief" + seam),
                command(
                    "solution add PATCH" + seam + " --kind " + (baseline ? "baseline" : "warp"))));
    if (evaluation.selected().stream()
        .anyMatch(state -> state.seam().id().equals(gap.seam()) && state.dispute().isPresent())) {
      commands.add(0, command("resume") + " --oracle " + Contract.Stated.RECIPE);
    }
    if (baseline) {
      commands.add(command("waive baseline --say 'REASON'"));
    }
    if (evaluation.settings().plan().get(Plan.Part.AUTHOR).isEmpty()) {
      commands.add(command("resume") + " --author 'COMMAND'");
    }
    return commands;
  }

  private Optional<String> validate() {
    return Optional.ofNullable(report)
        .map(directory -> program + " validate " + Quoting.shell(directory));
  }
}
