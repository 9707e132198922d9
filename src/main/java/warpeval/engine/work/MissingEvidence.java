package warpeval.engine.work;

import java.util.List;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.Remedy;

/** Ends the work on a seam, or on all of them, for want of one artifact. */
public class MissingEvidence extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final Gap.Artifact artifact;
  private final Remedy[] remedies;

  public MissingEvidence(Gap.Artifact artifact, String detail, Remedy... remedies) {
    super(detail);
    this.artifact = artifact;
    this.remedies = remedies;
  }

  Gap asGap(int stage, String seam) {
    return new Gap(
        artifact,
        stage,
        seam,
        String.valueOf(getMessage()),
        remedies.length == 0 ? null : List.of(remedies));
  }
}
