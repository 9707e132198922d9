package warpeval.protocol.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evidence that authorized work lacks.
 *
 * @param seam the seam's id, or "" when it holds up every seam
 * @param remedies the likeliest first; null where the artifact alone says what to do
 */
public record Gap(
    Artifact artifact, int stage, String seam, String detail, @Nullable List<Remedy> remedies) {
  /** In the order in which they are asked for. */
  public enum Artifact {
    WORKLOAD("a representative workload"),
    ENTRY_POINT("a runnable entry point"),
    BOUNDARY("an answer on the boundary"),
    MEASUREMENT("a valid measurement"),
    CUDA_DEVICE("a CUDA device"),
    ORACLE("an oracle"),
    PATCH("a patch");

    private final String words;

    Artifact(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }
  }
}
