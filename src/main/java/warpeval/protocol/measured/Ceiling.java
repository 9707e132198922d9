package warpeval.protocol.measured;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Metric;

/**
 * What the whole workload costs with a stage, and would cost if the stage were free. This is all
 * that Gate F sees, whether the figures were measured here or brought by the user.
 *
 * @param bytes of the host, or of whatever a brought profile weighed
 * @param device null for a workload that uses no GPU
 * @param inSamples whether {@code seconds} counts samples, whose rate is not known
 */
public record Ceiling(
    String source,
    @Nullable Span seconds,
    @Nullable Span bytes,
    @Nullable OnDevice device,
    boolean inSamples) {
  public Ceiling(String source, @Nullable Span seconds, @Nullable Span bytes) {
    this(source, seconds, bytes, null, false);
  }

  /** The peak of device memory by each gauge that gave it, which may be none. */
  public record OnDevice(Map<Gauge, Span> peaks) {
    /** The CUDA context, and a pool that was reserved beforehand, can hide much from NVML. */
    public boolean isKnownToStay() {
      return !peaks.isEmpty()
          && peaks.values().stream().allMatch(span -> Figures.isSame(span.ratio()));
    }

    public Stream<String> arithmetic() {
      return new TreeMap<>(peaks)
          .entrySet().stream()
              .map(each -> each.getValue().text(each.getKey().words() + " peak", Figures::memory));
    }
  }

  /** One metric, with the stage and without it. */
  public record Span(double whole, double floor) {
    public double ratio() {
      return whole / floor;
    }

    private String text(String name, Function<Double, String> print) {
      String ratio = Double.isFinite(ratio()) ? Figures.factor(ratio()) : "∞×";
      return "%s %s / %s = %s".formatted(name, print.apply(whole), print.apply(floor), ratio);
    }
  }

  public Optional<Span> of(Metric metric) {
    return Optional.ofNullable(metric == Metric.TIME ? seconds : bytes);
  }

  public String arithmetic(Metric metric) {
    Span span = of(metric).orElseThrow();
    Function<Double, String> time =
        inSamples ? count -> Figures.count(Math.round(count), "sample") : Figures::time;
    return metric == Metric.TIME
        ? span.text("time", time)
        : span.text(device == null ? "peak memory" : "host peak", Figures::memory);
  }
}
