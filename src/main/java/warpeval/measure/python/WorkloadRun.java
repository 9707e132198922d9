package warpeval.measure.python;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.measure.process.Finished;

/**
 * What one pass over the workload showed.
 *
 * @param windowClosed whether it was stopped after the window's calls, short of its end
 * @param peakBytes of the whole process tree
 * @param stacks from a sampled pass only
 * @param unobservedS of a sampled pass: the time with none of its observed processes alive
 * @param device null if it used no GPU
 */
public record WorkloadRun(
    Finished finished,
    boolean windowClosed,
    @Nullable Long peakBytes,
    List<Observation> processes,
    List<Stack> stacks,
    double unobservedS,
    @Nullable OnDevice device) {
  /** Roughly what counting and timing one call costs. */
  private static final double TIMER_SECONDS = 2e-6;

  private static final double BEARABLE_SHARE = 0.03;

  /** What the supervisor of a pass writes. */
  public record Reply(
      double seconds,
      boolean windowClosed,
      @Nullable Long peakBytes,
      List<Observation> processes,
      List<Stack> stacks,
      double unobservedS,
      @Nullable OnDevice device) {}

  /** {@code allocatorBytes} is the peak of the array libraries' pools in the whole process tree. */
  public record OnDevice(@Nullable Long allocatorBytes) {}

  /** What one Python process saw. */
  public record Observation(Map<String, Tally> seams, long launches, List<String> devices) {}

  /**
   * One seam's calls, in one process or in all.
   *
   * @param declined the calls that returned NotImplemented
   * @param busyS the time during which any thread was inside it
   * @param firstS when its first call began, in seconds since 1970
   * @param overlaps the calls that began while another was running
   * @param inGraphs whether a CUDA graph captured any of its calls, whose time then means nothing
   * @param deviceRiseBytes how far it raised the peak of the device allocators
   * @param problem why calls may have gone unseen
   * @param untimed why its timer misses some of its work
   * @param standInProblem why its recording or its stub cannot give a floor
   * @param file the file of the copy whose definition was wrapped
   */
  public record Tally(
      long calls,
      long declined,
      double inclusiveS,
      double busyS,
      double selfS,
      double firstS,
      double lastS,
      long overlaps,
      boolean inGraphs,
      long deviceRiseBytes,
      Map<String, Double> within,
      @Nullable String problem,
      @Nullable String untimed,
      @Nullable String standInProblem,
      @Nullable String hostFallback,
      @Nullable String file) {
    Tally scaled(double factor) {
      Map<String, Double> inside = new HashMap<>(within);
      inside.replaceAll((outer, seconds) -> seconds * factor);
      return new Tally(
          calls,
          declined,
          inclusiveS * factor,
          busyS * factor,
          selfS * factor,
          firstS,
          lastS,
          overlaps,
          inGraphs,
          deviceRiseBytes,
          inside,
          problem,
          untimed,
          standInProblem,
          hostFallback,
          file);
    }
  }

  /**
   * Where one process was found, and what it did there.
   *
   * @param frames the target's functions, outermost first, then the library function they called
   * @param seconds its part of the wall time, which threads and processes at work share
   * @param highBytes the most memory that it held at once
   * @param atPeakBytes what it held at the run's peak
   */
  public record Stack(
      Doing kind,
      List<Frame> frames,
      double seconds,
      long highBytes,
      long atPeakBytes,
      long peakBytes) {}

  /** Computing, or one of the other things that a program spends time on. */
  public enum Doing {
    @JsonProperty("code")
    CODE,
    @JsonProperty("start_up")
    START_UP,
    /** Python compiles to a cache that is empty in the first run here, and full in the user's. */
    @JsonProperty("bytecode")
    BYTECODE,
    @JsonProperty("waiting")
    WAITING,
    @JsonProperty("compiling")
    COMPILING,
    @JsonProperty("plotting")
    PLOTTING,
    @JsonProperty("sleeping")
    SLEEPING,
    @JsonProperty("io")
    IO
  }

  /** A function. Its path is a module's name unless it is in the target. */
  public record Frame(String path, String symbol, int line, boolean inTarget) {
    public String id() {
      return path + "::" + symbol;
    }
  }

  /** Where its supervisor wrote what it saw, unless that was killed. */
  public String replyFile() {
    return finished.log().resolveSibling(PythonSide.REPLY).toString();
  }

  /** Over all processes. */
  public Tally tally(String seam) {
    List<Tally> all =
        processes.stream()
            .flatMap(process -> Stream.ofNullable(process.seams().get(seam)))
            .toList();
    List<Tally> calling = all.stream().filter(tally -> tally.firstS() > 0).toList();
    Map<String, Double> within = new HashMap<>();
    all.forEach(each -> each.within().forEach((id, time) -> within.merge(id, time, Double::sum)));
    long sideBySide =
        calling.stream()
            .filter(one -> runningAt(calling, one.firstS()).limit(2).count() > 1)
            .count();
    return new Tally(
        count(all, Tally::calls),
        count(all, Tally::declined),
        sum(all, Tally::inclusiveS),
        busy(calling),
        sum(all, Tally::selfS),
        calling.stream().mapToDouble(Tally::firstS).min().orElse(0),
        calling.stream().mapToDouble(Tally::lastS).max().orElse(0),
        count(all, Tally::overlaps) + sideBySide,
        all.stream().anyMatch(Tally::inGraphs),
        count(all, Tally::deviceRiseBytes),
        within,
        note(all, Tally::problem),
        note(all, Tally::untimed),
        note(all, Tally::standInProblem),
        note(all, Tally::hostFallback),
        note(all, Tally::file));
  }

  /** None under a window, which needs every seam's timer to count its calls. */
  public Set<String> slowedByTimersOf(List<String> seams) {
    double bearable = windowClosed ? Double.MAX_VALUE : BEARABLE_SHARE * finished.seconds();
    return seams.stream()
        .filter(seam -> TIMER_SECONDS * (double) tally(seam).calls() > bearable)
        .collect(Collectors.toSet());
  }

  /** This run, with what another saw of some seams, each cut down to the most that it can take. */
  public WorkloadRun withTallies(Map<String, Double> mostSeconds, WorkloadRun other) {
    List<Observation> merged = new ArrayList<>();
    for (int at = 0; at < Math.max(processes.size(), other.processes.size()); at++) {
      boolean ours = at < processes.size();
      Observation process = (ours ? processes : other.processes).get(at);
      Map<String, Tally> tallies = new HashMap<>(ours ? process.seams() : Map.of());
      if (at < other.processes.size()) {
        Map<String, Tally> theirs = new HashMap<>(other.processes.get(at).seams());
        theirs.keySet().retainAll(mostSeconds.keySet());
        theirs.replaceAll(
            (seam, tally) ->
                tally.scaled(
                    Math.min(1, mostSeconds.getOrDefault(seam, 0.0) / other.tally(seam).busyS())));
        tallies.putAll(theirs);
      }
      merged.add(new Observation(tallies, process.launches(), process.devices()));
    }
    return new WorkloadRun(finished, windowClosed, peakBytes, merged, stacks, unobservedS, device);
  }

  /** Why a seam that shows no call may have run all the same. */
  public Optional<String> blindSpot(String seam) {
    Tally tally = tally(seam);
    if (tally.calls() > 0) {
      return Optional.empty();
    }
    if (tally.firstS() > 0) {
      return Optional.of(
          windowClosed
              ? "the window closed during its first call"
              : "its process ended during its first call");
    }
    return Optional.ofNullable(tally.problem());
  }

  /** The devices on which Warp kernels were launched. */
  public List<String> devices() {
    return processes.stream()
        .flatMap(process -> process.devices().stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** Whether a seam's calls came one after another, so that what is printed has one order. */
  public boolean callsInTurn(String seam) {
    return tally(seam).overlaps() == 0
        && processes.stream()
                .flatMap(process -> Stream.ofNullable(process.seams().get(seam)))
                .filter(tally -> tally.calls() > 0)
                .count()
            < 2;
  }

  public long launches() {
    return processes.stream().mapToLong(Observation::launches).sum();
  }

  /**
   * Processes that follow one another add up. Of those side by side the busiest counts, each taken
   * as evenly busy from its first call to its last.
   */
  private static double busy(List<Tally> calling) {
    if (calling.size() < 2) {
      return sum(calling, Tally::busyS);
    }
    double[] edges =
        calling.stream()
            .flatMapToDouble(each -> DoubleStream.of(each.firstS(), each.lastS()))
            .filter(edge -> edge > 0)
            .sorted()
            .toArray();
    double busy = 0;
    for (int i = 1; i < edges.length; i++) {
      busy +=
          (edges[i] - edges[i - 1])
              * runningAt(calling, edges[i - 1])
                  .mapToDouble(each -> each.busyS() / (each.lastS() - each.firstS()))
                  .max()
                  .orElse(0);
    }
    return busy;
  }

  private static Stream<Tally> runningAt(List<Tally> calling, double moment) {
    return calling.stream().filter(each -> each.firstS() <= moment && moment < each.lastS());
  }

  private static long count(List<Tally> all, ToLongFunction<Tally> field) {
    return all.stream().mapToLong(field).sum();
  }

  private static double sum(List<Tally> all, ToDoubleFunction<Tally> field) {
    return all.stream().mapToDouble(field).sum();
  }

  private static @Nullable String note(List<Tally> all, Function<Tally, @Nullable String> field) {
    return all.stream()
        .flatMap(each -> Stream.ofNullable(field.apply(each)))
        .findFirst()
        .orElse(null);
  }
}
