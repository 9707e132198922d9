package warpeval.engine.contract;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import warpeval.engine.work.MissingEvidence;
import warpeval.io.Disk;
import warpeval.protocol.state.Gap;

/** Where the switch of a Warp patch kept calls of a run from its route, as it says on stderr. */
record DeclinedCalls(List<Place> places) {
  private static final String SAID = " leaves a call to the present code ";

  /** The words are those of {@code patch/parts/cuda_start.py}. */
  enum Place {
    FORKED(
        "in a process that was forked after CUDA had started",
        "start the workers with `spawn` or `forkserver`, or before anything uses CUDA"),
    ASIDE(
        "on a CUDA stream other than the default one, or in a graph capture",
        "make the calls on the default stream, outside any capture");

    private final String words;
    private final String remedy;

    Place(String words, String remedy) {
      this.words = words;
      this.remedy = remedy;
    }
  }

  static DeclinedCalls in(Path stderr) {
    String text = Files.exists(stderr) ? Disk.text(stderr) : "";
    return new DeclinedCalls(
        Arrays.stream(Place.values()).filter(each -> text.contains(SAID + each.words)).toList());
  }

  /** A workload that gives Warp no call says nothing against it. */
  void weigh(boolean routeWasReached, Consumer<String> say) {
    if (places.isEmpty()) {
      return;
    }
    String where = places.stream().map(each -> each.words).collect(Collectors.joining(", or "));
    String remedy = places.stream().map(each -> each.remedy).collect(Collectors.joining(", and "));
    if (!routeWasReached) {
      throw new MissingEvidence(
          Gap.Artifact.WORKLOAD,
          "the workload gave Warp no call, since today's code serves those made %s. To measure Warp, %s"
              .formatted(where, remedy));
    }
    say.accept("today's code served the calls made %s. For Warp to, %s".formatted(where, remedy));
  }
}
