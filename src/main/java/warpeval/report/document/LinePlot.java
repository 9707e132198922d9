package warpeval.report.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.measured.Figures;

/**
 * Routes against a size or a number of calls, on two logarithmic axes. Places are in per cent.
 *
 * @param captured where the workload's own size lies
 */
public record LinePlot(
    String title,
    String across,
    List<LogAxis.Tick> columns,
    List<LogAxis.Tick> levels,
    List<Line> lines,
    List<Bracket> brackets,
    @Nullable Double captured)
    implements Block.Exhibit {

  /**
   * One route, drawn in the style of its place among the plot's lines.
   *
   * @param exhausted where it ran out of memory
   */
  record Line(String name, List<Dot> dots, List<Double> exhausted) {}

  /** {@code joined} is false after a size that was not measured, which no line may cross. */
  record Dot(
      double x, double y, boolean joined, String size, Figure figure, List<Double> samples) {}

  record Bracket(double from, double to, String text) {}

  /** What the upright axis shows. */
  public enum Scale {
    TIME(1, seconds -> Figures.time(seconds).replace(".0 ", " ")),
    MEMORY(Figures.MIB, mib -> (mib < 1 ? Figures.number(mib) : brief(mib)) + " MiB");

    private final double unit;

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final DoubleFunction<String> words;

    Scale(double unit, DoubleFunction<String> words) {
      this.unit = unit;
      this.words = words;
    }
  }

  /** What is known of one route at one size. */
  public record Reading(
      long size, Optional<Figure> figure, List<Double> samples, boolean exhausted) {}

  /** A range of sizes to mark. */
  public record Range(long below, long above, String text) {}

  /** The readings of each route, in order of scope and then of size. */
  public record Data(
      Map<String, List<Reading>> readings, List<Range> ranges, Optional<Long> captured) {
    public LinePlot plot(String title, String across, Scale scale) {
      List<Reading> all = readings.values().stream().flatMap(List::stream).toList();
      LogAxis x =
          LogAxis.around(
              Stream.concat(all.stream().map(Reading::size), captured.stream())
                  .mapToDouble(Long::doubleValue));
      LogAxis y =
          LogAxis.around(
              all.stream()
                  .flatMap(
                      each ->
                          Stream.concat(
                              each.figure().map(Figure::value).stream(), each.samples().stream()))
                  .mapToDouble(value -> value / scale.unit));
      return new LinePlot(
          title,
          across,
          x.ticks(LinePlot::brief),
          y.ticks(scale.words),
          readings.entrySet().stream()
              .map(
                  route ->
                      line(
                          route.getKey(),
                          route.getValue(),
                          x,
                          value -> y.place(value / scale.unit)))
              .toList(),
          ranges.stream()
              .map(
                  range ->
                      new Bracket(
                          x.place((double) range.below()),
                          x.place((double) range.above()),
                          range.text()))
              .toList(),
          captured.map(size -> x.place((double) size)).orElse(null));
    }
  }

  private static Line line(
      String route, List<Reading> readings, LogAxis x, UnaryOperator<Double> y) {
    List<Dot> dots = new ArrayList<>();
    boolean joined = false;
    for (Reading each : readings) {
      if (each.figure().isPresent()) {
        Figure figure = each.figure().get();
        dots.add(
            new Dot(
                x.place((double) each.size()),
                y.apply(figure.value()),
                joined,
                Figures.whole(each.size()),
                figure,
                each.samples().stream().map(y).distinct().toList()));
      }
      joined = each.figure().isPresent();
    }
    return new Line(
        Cells.route(route).plain(),
        dots,
        readings.stream()
            .filter(Reading::exhausted)
            .map(each -> x.place((double) each.size()))
            .toList());
  }

  private static String brief(double power) {
    long count = Math.round(power);
    return count >= 1_000_000
        ? count / 1_000_000 + "M"
        : count >= 10_000 ? count / 1000 + "k" : String.valueOf(count);
  }
}
