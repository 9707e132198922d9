package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.measure.python.WorkloadRun;
import warpeval.protocol.measured.CudaDevice;

/** Has the raw records of whole runs written, by the code that writes those of the drivers. */
public record RecordsRequest(List<Subject> subjects) implements Request<RecordsRequest.Reply> {

  /**
   * What one record is of.
   *
   * @param runs the replies of the passes whose cores, GPU and launches it gives
   * @param phasesS the samples of each phase
   * @param details further fields of the record
   */
  public record Subject(
      @JsonProperty("case") String name,
      List<Double> samplesS,
      @Nullable Long peakBytes,
      Map<String, Object> env,
      List<String> runs,
      Role role,
      @Nullable CudaDevice gpu,
      Map<String, List<Double>> phasesS,
      Object details) {
    public static Subject of(
        String name,
        double seconds,
        @Nullable Long peakBytes,
        Map<String, Object> env,
        List<WorkloadRun> runs,
        Role role,
        Object details) {
      return new Subject(
          name,
          List.of(seconds),
          peakBytes,
          env,
          runs.stream().map(WorkloadRun::replyFile).toList(),
          role,
          null,
          Map.of(),
          details);
    }
  }

  /** How a subject stands to its runs. */
  public enum Role {
    @JsonProperty("whole")
    WHOLE,
    /** It shared their GPU, but their peak on it is not its own. */
    @JsonProperty("part")
    PART,
    /** All of them, with a Warp patch that should have run on the subject's GPU. */
    @JsonProperty("warp")
    WARP
  }

  /** One record for each subject. */
  public record Reply(List<JsonNode> records) {}

  @Override
  public String operation() {
    return "records";
  }

  @Override
  public Class<RecordsRequest.Reply> replyType() {
    return RecordsRequest.Reply.class;
  }
}
