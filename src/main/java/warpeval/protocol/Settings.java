package warpeval.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user chose for the measured work. Null or empty means "not set here". */
public record Settings(
    List<Objective> objectives,
    @Nullable String workload,
    @Nullable String check,
    @Nullable String python,
    @Nullable String device,
    @Nullable Tolerance tolerance,
    List<Requirement> requirements) {
  public static final Settings NONE =
      new Settings(List.of(), null, null, null, null, null, List.of());
  private static final Settings DEFAULTS =
      new Settings(
          List.of(Objective.LATENCY, Objective.THROUGHPUT, Objective.MEMORY),
          null,
          null,
          null,
          "cuda:0",
          null,
          List.of());

  public Settings over(Settings weaker) {
    return new Settings(
        objectives.isEmpty() ? weaker.objectives : objectives,
        workload == null ? weaker.workload : workload,
        check == null ? weaker.check : check,
        python == null ? weaker.python : python,
        device == null ? weaker.device : device,
        tolerance == null ? weaker.tolerance : tolerance,
        requirements.isEmpty() ? weaker.requirements : requirements);
  }

  public Settings overDefaults() {
    return over(DEFAULTS);
  }

  public List<Objective> unmeasurableObjectives() {
    return objectives.stream().filter(objective -> objective.metric().isEmpty()).toList();
  }
}
