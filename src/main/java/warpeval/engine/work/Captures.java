package warpeval.engine.work;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import warpeval.engine.messages.CapturedCalls;
import warpeval.io.Hashes;
import warpeval.measure.python.Workload;
import warpeval.protocol.target.Seam;

/** Where the seams' saved calls lie, and all that is worked out from them and goes when they go. */
public record Captures(Path scratch) {
  public Path folder() {
    return scratch.resolve("captures");
  }

  public Path store(Seam seam) {
    return folder().resolve(Hashes.brief(seam.id()));
  }

  public Workload.Site site(Seam seam) {
    return new Workload.Site(
        seam.id(), seam.path(), seam.symbol(), seam.line(), store(seam).toString());
  }

  public CapturedCalls replayedIn(Path copy, Seam seam, @Nullable String method) {
    return new CapturedCalls(copy.toString(), store(seam).toString(), method);
  }
}
