package warpeval.engine;

import warpeval.protocol.Gap;

/** Ends the work on a seam, or on all of them, for want of one artifact. */
class Lacking extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final Gap.Artifact artifact;

  Lacking(Gap.Artifact artifact, String detail) {
    super(detail);
    this.artifact = artifact;
  }

  Gap.Artifact artifact() {
    return artifact;
  }
}
