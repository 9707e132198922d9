package warpeval.engine.trial;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.engine.upkeep.Doctor;
import warpeval.protocol.measured.CudaDevice;

/** The trial's one file. */
public record TrialResults(
    String schema,
    Verdict verdict,
    String startedAt,
    double seconds,
    int budgetSeconds,
    Map<String, String> versions,
    Map<String, Object> host,
    @Nullable CudaDevice device,
    List<Doctor.Check> checks,
    List<Step> steps) {
  /** What the steps say of the host. */
  public enum Verdict {
    PROVEN,
    FAILED,
    NO_GPU,
    UNFINISHED;

    static Verdict of(Collection<Step> steps, boolean lacksGpu) {
      List<Step.Outcome> outcomes = steps.stream().map(Step::outcome).toList();
      if (outcomes.contains(Step.Outcome.FAILED)) {
        return FAILED;
      }
      if (lacksGpu) {
        return NO_GPU;
      }
      return outcomes.contains(Step.Outcome.NOT_RUN) ? UNFINISHED : PROVEN;
    }

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
