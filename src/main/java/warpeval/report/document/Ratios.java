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
        Cells.route(baseline),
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
                    ? "timer check failed"
                    : ""))
        .within(" ({})");
  }

  /** A case with its data on a GPU may still compute on the host, so its cores count too. */
  public static Prose place(Measurement measured) {
    return Prose.join(" with ", Stream.of(gpu(measured), cores(measured))).within("on {}");
  }

  /** Empty for a case on the host alone. */
  public static Prose gpu(Measurement measured) {
    return measured.deviceUse() == null
        ? Prose.EMPTY
        : Prose.of("{}", measured.deviceUse().device());
  }

  /** Empty if its record does not say. */
  public static Prose cores(Measurement measured) {
    Cores cores = measured.cores();
    if (cores == null) {
      return Prose.EMPTY;
    }
    Figure.Source record = Figure.Source.of(measured);
    Figure usable = record.count("/env/cores", cores.usable());
    return cores.few() && cores.ofNode() != null
        ? Prose.of(
            "only {} of the node's {} cores",
            usable,
            record.count("/env/node_cores", cores.ofNode()))
        : Prose.of(cores.usable() == 1 ? "{} core" : "{} cores", usable);
  }

  public static Prose memory(Optional<Measurement> baseline, Optional<Measurement> other) {
    return baseline.flatMap(first -> other.map(second -> memory(first, second))).orElse(Prose.DASH);
  }

  /** Of the device if both sides are there, and else of the host, which every case uses. */
  private static Prose memory(Measurement baseline, Measurement other) {
    Optional<Figure> host =
        Figure.host(baseline)
            .flatMap(first -> Figure.host(other).map(second -> second.against(first)));
    Optional<Gauge> gauge = Gauge.seeing(baseline, other);
    if (gauge.isEmpty()) {
      String remark = baseline.onDevice() || other.onDevice() ? " (host only)" : "";
      return host.map(ratio -> Prose.of("{}{}", ratio, remark)).orElse(Prose.DASH);
    }
    Function<Measurement, Figure> peak = each -> Figure.device(each, gauge.get()).orElseThrow();
    return Prose.of(
        "{} ({}{})",
        peak.apply(other).against(peak.apply(baseline)),
        gauge.get().words(),
        Cells.of(host.filter(Figure::differs), Prose.EMPTY).within("; {} on the host"));
  }
}
