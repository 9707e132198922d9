package warpeval.report.document;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.protocol.measured.Cores;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;

/** Two measurements against each other, with what a reader must know beside the ratio. */
public final class Ratios {
  private Ratios() {}

  public static Prose time(Optional<Measurement> baseline, Optional<Measurement> other) {
    return baseline.flatMap(first -> other.map(second -> time(first, second))).orElse(Prose.DASH);
  }

  private static Prose time(Measurement baseline, Measurement other) {
    Figure ratio = Figure.time(other).against(Figure.time(baseline));
    return Prose.of("{}{}", ratio, remarks(ratio, baseline, other, "baseline {}"));
  }

  /** The ratio within a sentence, where the baseline is named. */
  public static Prose compared(Measurement baseline, Measurement other, String preposition) {
    Figure ratio = Figure.time(other).against(Figure.time(baseline));
    return Prose.of(
        ratio.differs() ? "{} than {}{}{}" : "the {} as {}{}{}",
        ratio,
        preposition,
        Cells.variant(baseline),
        remarks(ratio, baseline, other, "{}"));
  }

  private static Prose remarks(
      Figure ratio, Measurement baseline, Measurement other, String ofTheBaseline) {
    boolean oneSample = Math.min(baseline.samples().size(), other.samples().size()) < 2;
    return Prose.join(
            ", ",
            Stream.of(
                place(baseline).within(ofTheBaseline),
                ratio.contended() ? "contended" : "",
                oneSample ? "one sample" : "",
                ratio.differs() && baseline.overlaps(other) ? "ranges overlap" : "",
                baseline.hasUnsoundNullTest() || other.hasUnsoundNullTest()
                    ? "unsound null test"
                    : ""))
        .within(" ({})");
  }

  /** Its GPU, or else the cores that it had. Empty if its record does not say. */
  public static Prose place(Measurement measured) {
    if (measured.deviceUse() != null) {
      return Prose.of("on {}", measured.deviceUse().device());
    }
    Cores cores = measured.cores();
    if (cores == null) {
      return Prose.EMPTY;
    }
    Figure.Source record = Figure.Source.of(measured);
    Figure usable = record.count("/env/cores", cores.usable());
    return cores.few() && cores.ofNode() != null
        ? Prose.of(
            "on only {} of the node's {} cores",
            usable,
            record.count("/env/node_cores", cores.ofNode()))
        : Prose.of(cores.usable() == 1 ? "on {} core" : "on {} cores", usable);
  }

  public static Prose memory(Optional<Measurement> baseline, Optional<Measurement> other) {
    return baseline.flatMap(first -> other.map(second -> memory(first, second))).orElse(Prose.DASH);
  }

  /** Of the device if both sides are there, and else of the host, which every case uses. */
  private static Prose memory(Measurement baseline, Measurement other) {
    Optional<Gauge> gauge = Gauge.seeing(baseline, other);
    Function<Measurement, Optional<Figure>> peak =
        each -> gauge.isPresent() ? Figure.device(each, gauge.get()) : Figure.host(each);
    String domain =
        gauge.map(Gauge::words).orElse(baseline.onDevice() || other.onDevice() ? "host only" : "");
    return peak.apply(baseline)
        .flatMap(first -> peak.apply(other).map(second -> second.against(first)))
        .map(ratio -> Prose.of("{}{}", ratio, Prose.of("{}", domain).within(" ({})")))
        .orElse(Prose.DASH);
  }
}
