package warpeval.report.document;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Phase;

/**
 * A measured figure: either a field of a raw record, or worked out from two such figures.
 *
 * @param value in seconds, in bytes, or a plain number
 * @param name the record's case; in the journal, a name that the object with the field holds
 * @param field a JSON pointer into the record
 * @param of the figures that it follows from
 * @param contended whether it rests on a time that was taken while others used the GPU
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Figure(
    String kind,
    String text,
    double value,
    String file,
    @JsonProperty("case") String name,
    String field,
    List<Figure> of,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean contended)
    implements Span {

  /** Where figures are read from. */
  public record Source(String file, String name, boolean contended) {
    public static Source of(Measurement measured) {
      return new Source(measured.file(), measured.name(), measured.contended());
    }

    public static Source journal(String name) {
      return new Source(ReportFiles.JOURNAL, name, false);
    }

    public Figure time(String field, double seconds) {
      return read("time", Figures.time(seconds), seconds, field);
    }

    public Figure memory(String field, double bytes) {
      return read("memory", Figures.memory(bytes), bytes, field);
    }

    public Figure count(String field, long count) {
      return read("count", Figures.whole(count), (double) count, field);
    }

    public Figure factor(String field, double factor) {
      return read("factor", Figures.factor(factor), factor, field);
    }

    public Figure share(String field, double share) {
      return read("share", Figures.percent(share), share, field);
    }

    public Figure error(String field, double error) {
      return read("error", Figures.scientific(error), error, field);
    }

    private Figure read(String kind, String text, double value, String field) {
      return new Figure(
          kind, text, value, file, name, field, List.of(), contended && kind.equals("time"));
    }
  }

  public static Figure time(Measurement measured) {
    return Source.of(measured).time("/timing/seconds", measured.seconds());
  }

  public static Optional<Figure> phase(Measurement measured, Phase phase) {
    return measured
        .phase(phase)
        .map(seconds -> Source.of(measured).time("/timing/phases_s/" + phase.key(), seconds));
  }

  public static Optional<Figure> total(Measurement measured, int calls) {
    return Optional.ofNullable(measured.totals().get(calls))
        .map(seconds -> Source.of(measured).time("/timing/totals_s/" + calls, seconds));
  }

  public static Figure sample(Measurement measured, double seconds) {
    return Source.of(measured)
        .time("/timing/samples_s/" + measured.samples().indexOf(seconds), seconds);
  }

  public static Optional<Figure> host(Measurement measured) {
    return peak(measured, "/host/peak_bytes", measured.hostBytes());
  }

  public static Optional<Figure> device(Measurement measured, Gauge gauge) {
    return peak(measured, gauge.field(), gauge.read(measured).orElse(null));
  }

  private static Optional<Figure> peak(Measurement measured, String field, @Nullable Long bytes) {
    return Optional.ofNullable(bytes)
        .filter(known -> known > 0)
        .map(known -> Source.of(measured).memory(field, (double) known));
  }

  /** How this figure compares with a baseline's, in the words of its kind. */
  Figure against(Figure baseline) {
    String words =
        kind.equals("time")
            ? Figures.timeRatio(baseline.value, value)
            : Figures.memoryRatio(baseline.value, value);
    return derived(kind + "_ratio", words, baseline.value / value, baseline, this);
  }

  public Figure over(Figure divisor) {
    double factor = value / divisor.value;
    return derived("factor", Figures.factor(factor), factor, this, divisor);
  }

  public Figure shareOf(Figure whole) {
    double share = value / whole.value;
    return derived("share", Figures.percent(share), share, this, whole);
  }

  /** A total spread over its calls. */
  public Figure perCall(int calls) {
    return derived("per_call", Figures.time(value / calls), value / calls, this);
  }

  /** Of the time that a free stage would save, how much this speed-up of the workload saves. */
  public Figure partOfCeiling(Figure ceiling) {
    double share = (1 - 1 / value) / (1 - 1 / ceiling.value);
    return derived("ceiling_share", Figures.percent(share), share, this, ceiling);
  }

  private static Figure derived(String kind, String text, double value, Figure... from) {
    return new Figure(
        kind, text, value, "", "", "", List.of(from), Stream.of(from).anyMatch(Figure::contended));
  }

  /** Whether a ratio is large enough to count. */
  boolean differs() {
    return !Figures.isSame(Math.max(value, 1 / value));
  }

  Stream<String> files() {
    return of.isEmpty() ? Stream.of(file) : of.stream().flatMap(Figure::files);
  }
}
