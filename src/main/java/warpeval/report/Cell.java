package warpeval.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;
import java.util.function.BiFunction;
import warpeval.protocol.Figures;
import warpeval.protocol.Measurement;

/** A table's time or memory: a figure with its raw record, or a word for what is missing. */
public sealed interface Cell {
  Cell NOT_MEASURED = new Missing("not measured");
  Cell NOT_AVAILABLE = new Missing("not available");

  String text();

  /** The value is in seconds, or in bytes of host memory. */
  record Figure(String text, double value, String file, @JsonProperty("case") String name)
      implements Cell {}

  record Missing(String text) implements Cell {}

  static Cell time(Optional<Measurement> measured) {
    return measured
        .<Cell>map(
            each ->
                new Figure(Figures.time(each.seconds()), each.seconds(), each.file(), each.name()))
        .orElse(NOT_MEASURED);
  }

  static Cell memory(Optional<Measurement> measured) {
    if (measured.isEmpty()) {
      return NOT_MEASURED;
    }
    Measurement each = measured.get();
    Long host = each.hostBytes();
    if (host == null) {
      return NOT_AVAILABLE;
    }
    String device =
        Optional.ofNullable(each.deviceBytes()).map(Figures::memory).orElse(NOT_AVAILABLE.text());
    String text =
        Figures.memory((double) host)
            + " host"
            + (each.device() == null ? "" : " / " + device + " device");
    return new Figure(text, (double) host, each.file(), each.name());
  }

  static String ratio(Cell baseline, Cell other, BiFunction<Double, Double, String> words) {
    return baseline instanceof Figure first && other instanceof Figure second
        ? words.apply(first.value(), second.value())
        : "—";
  }
}
