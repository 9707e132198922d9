package warpeval.protocol.measured;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The whole workload as it is, and with one seam giving back its recorded results. */
public record Floor(Measurement whole, Measurement stubbed) {
  /** Between the timer's share and the one that the two runs imply. */
  private static final double USUAL_GAP = 0.05;

  private static final double WIDEST_GAP = 0.15;
  private static final double JITTER_SECONDS = 0.05;

  /** Whether the two runs and the seam's timer cannot all be right. */
  public boolean contradicts(double share) {
    double left = stubbed.seconds() / whole.seconds();
    double gap = Math.abs(left - (1 - share));
    double factor = Math.max(left / (1 - share), (1 - share) / left);
    boolean isClose = gap <= USUAL_GAP || gap * whole.seconds() <= JITTER_SECONDS;
    return left > 1 || !(isClose || (gap <= WIDEST_GAP && Figures.isSame(factor)));
  }

  public Ceiling ceiling() {
    Long with = whole.hostBytes();
    Long without = stubbed.hostBytes();
    return new Ceiling(
        whole.file() + " and " + stubbed.file(),
        new Ceiling.Span(whole.seconds(), stubbed.seconds()),
        with == null || without == null ? null : new Ceiling.Span((double) with, (double) without),
        whole.onDevice() ? onDevice() : null,
        false);
  }

  /** A workload that never touches the GPU without the seam holds nothing there. */
  private Ceiling.OnDevice onDevice() {
    Map<Gauge, Ceiling.Span> peaks = new EnumMap<>(Gauge.class);
    for (Gauge gauge : Gauge.values()) {
      Optional<Long> without = stubbed.onDevice() ? gauge.read(stubbed) : Optional.of(0L);
      gauge
          .peak(whole)
          .flatMap(with -> without.map(left -> new Ceiling.Span((double) with, (double) left)))
          .ifPresent(span -> peaks.put(gauge, span));
    }
    return new Ceiling.OnDevice(peaks);
  }
}
