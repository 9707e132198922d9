package warpeval.report;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.io.Quoting;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Gap;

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
      case INCOMPLETE -> List.of(supply(evaluation, evaluation.missing().orElseThrow()));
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

  private String supply(Evaluation evaluation, Gap gap) {
    return switch (gap.artifact()) {
      case WORKLOAD, ENTRY_POINT ->
          gap.detail().contains("--python")
              ? command("resume") + " --python EXE"
              : command("resume")
                  + (evaluation.selected().isEmpty() ? " --workload 'COMMAND'" : "");
      case BOUNDARY ->
          command("resume") + " --fact " + Quoting.shell("fixed-boundary@" + gap.seam() + "=no");
      case CUDA_DEVICE, MEASUREMENT -> command("resume");
      case ORACLE -> looserTolerance(evaluation, gap).or(this::validate).orElseThrow();
      case PATCH -> validate().orElseThrow();
    };
  }

  /** Only a near miss in float results can be settled by stating what counts as right. */
  private Optional<String> looserTolerance(Evaluation evaluation, Gap gap) {
    return evaluation.selected().stream()
        .filter(
            work ->
                work.seam().id().equals(gap.seam())
                    && work.contract().isEmpty()
                    && work.fit().filter(fit -> fit.maxError() > 0).isPresent())
        .findFirst()
        .map(work -> command("resume") + " --tolerance rtol=R,atol=A");
  }

  private Optional<String> validate() {
    return Optional.ofNullable(report)
        .map(directory -> program + " validate " + Quoting.shell(directory));
  }
}
