package warpeval.report.seam;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.LinePlot;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** Time and memory along one size axis, with crossovers and capacity. */
public record SizeTable(SeamState state, SizeSeries series) {
  void addTo(Section.Builder page) {
    List<String> routes =
        state.timedRoutes().stream().filter(name -> !series.of(name).isEmpty()).toList();
    if (routes.isEmpty()) {
      return;
    }
    if (series.points().stream().allMatch(SizeTable::isLeftOut)) {
      page.bullet(
          Note.unknown(
              "Other sizes",
              "{} along {}: {}.",
              Prose.NOT_MEASURED,
              series.axis(),
              Prose.join("; ", series.points().stream().map(SizeSeries.Point::note).distinct())));
      return;
    }
    page.heading(
        (series.symbolic() ? "Against the size " : "Against the number of ") + series.axis());
    List<LinePlot.Range> crossovers =
        pairs(routes).stream()
            .flatMap(pair -> series.crossovers(pair.get(0), pair.get(1)).stream())
            .map(
                found ->
                    new LinePlot.Range(
                        found.bracket().below(), found.bracket().above(), crossover(found).plain()))
            .toList();
    page.add(
        data(routes, crossovers, each -> Optional.of(Figure.time(each)), Measurement::samples)
            .plot("Time of a warm call", series.axis(), LinePlot.Scale.TIME));
    page.add(
        data(routes, List.of(), Figure::host, each -> List.of())
            .plot("Peak host memory", series.axis(), LinePlot.Scale.MEMORY));
    deviceGauge()
        .ifPresent(
            gauge ->
                page.add(
                    data(routes, List.of(), each -> Figure.device(each, gauge), each -> List.of())
                        .plot(
                            "Peak memory, " + gauge.words(),
                            series.axis(),
                            LinePlot.Scale.MEMORY)));
    page.caption(
        "A warm call and its peak memory on inputs that were made by resizing the captured ones"
            + " ({}).{}{}",
        amount(series.captured()),
        Prose.codes(Stream.ofNullable(series.follows()).flatMap(List::stream))
            .within(" What changes with it: {}."),
        Prose.of(" Results are checked under the contract's tolerance, unless a cell says not.")
            .onlyIf(series.follows() != null));
    page.add(
        new Block.Table(
            Stream.concat(Stream.of(Prose.of("Size")), routes.stream().map(Cells::route)).toList(),
            series.points().stream()
                .filter(point -> !isLeftOut(point))
                .map(SizeSeries.Point::size)
                .distinct()
                .sorted()
                .map(size -> row(routes, size))
                .toList()));
    pairs(routes).forEach(pair -> crossovers(page, pair.get(0), pair.get(1)));
    routes.forEach(
        name -> series.capacity(name).ifPresent(bracket -> page.bullet(capacity(name, bracket))));
    series.points().stream()
        .filter(point -> point.result() == SizeSeries.Result.WRONG)
        .forEach(point -> page.bullet(wrong(point)));
    byReason(page, "Not checked", SizeSeries.Point::unchecked);
    byReason(page, "Not measured", SizeTable::isLeftOut);
  }

  /** Only where Warp has something on the device to be compared with. */
  private Optional<Gauge> deviceGauge() {
    List<Measurement> onDevice =
        series.points().stream()
            .flatMap(point -> Stream.ofNullable(point.measurement()))
            .filter(Measurement::onDevice)
            .toList();
    return onDevice.stream().anyMatch(each -> each.device() == null)
        ? Gauge.seeing(onDevice)
        : Optional.empty();
  }

  /** Each route against today's code, and Warp against the fastest route at the captured size. */
  private List<List<String>> pairs(List<String> routes) {
    String strongest =
        state.sweep().flatMap(Sweep::strongest).map(Measurement::name).orElse(Route.TODAY);
    return Stream.concat(
            routes.stream().map(name -> List.of(Route.TODAY, name)),
            routes.stream().filter(Route::isWarp).map(name -> List.of(strongest, name)))
        .filter(pair -> !pair.get(0).equals(pair.get(1)))
        .distinct()
        .toList();
  }

  private LinePlot.Data data(
      List<String> routes,
      List<LinePlot.Range> ranges,
      Function<Measurement, Optional<Figure>> figure,
      Function<Measurement, List<Double>> samples) {
    Map<String, List<LinePlot.Reading>> readings = new LinkedHashMap<>();
    for (String name : routes) {
      List<LinePlot.Reading> own = new ArrayList<>();
      for (SizeSeries.Point point : series.of(name)) {
        Optional<Measurement> measured = Optional.ofNullable(point.measurement());
        own.add(
            new LinePlot.Reading(
                point.size(),
                measured.flatMap(figure),
                measured.map(samples).orElse(List.of()),
                point.result() == SizeSeries.Result.OUT_OF_MEMORY));
      }
      readings.put(name, own);
    }

    return new LinePlot.Data(readings, ranges, Optional.of(series.captured()));
  }

  private List<Prose> row(List<String> routes, long size) {
    return Stream.concat(
            Stream.of(Prose.of("{}", Figures.whole(size))),
            routes.stream().map(name -> cell(name, size)))
        .toList();
  }

  private Prose cell(String routeName, long size) {
    return series.of(routeName).stream()
        .filter(point -> point.size() == size)
        .findFirst()
        .map(SizeTable::cell)
        .orElse(Prose.NOT_MEASURED);
  }

  private static Prose cell(SizeSeries.Point point) {
    return switch (point.result()) {
      case MEASURED -> {
        Measurement each = requireNonNull(point.measurement());
        String doubt = point.unchecked() ? " · not checked" : "";
        yield Prose.of("{} · {}{}", Figure.time(each), Cells.memory(each), doubt);
      }
      case OUT_OF_MEMORY -> Prose.of("out of memory");
      case WRONG -> Prose.of("wrong results");
      case NOT_MEASURED -> Prose.NOT_MEASURED;
    };
  }

  private Prose wrong(SizeSeries.Point point) {
    return Note.measured(
        "Wrong results",
        "{} disagrees with the oracle at {}, so it has no figure and no crossover there ({}).",
        Cells.route(point.variant()),
        amount(point.size()),
        Prose.file(point.file()));
  }

  private static boolean isLeftOut(SizeSeries.Point point) {
    return point.result() == SizeSeries.Result.NOT_MEASURED;
  }

  private String amount(long size) {
    return amount(series, size);
  }

  public static String amount(SizeSeries series, long size) {
    return series.symbolic()
        ? series.axis() + " = " + Figures.whole(size)
        : Figures.whole(size) + " " + series.axis();
  }

  private void crossovers(Section.Builder page, String one, String other) {
    List<SizeSeries.Crossover> found = series.crossovers(one, other);
    found.forEach(each -> page.bullet(Note.measured("Crossover", "{}.", crossover(each))));
    if (found.isEmpty() && Route.isWarp(other)) {
      page.bullet(
          Note.measured(
              "Crossover",
              "none between {} and {} at the sizes where both were measured.",
              Cells.route(other),
              Cells.route(one)));
    }
  }

  private Prose crossover(SizeSeries.Crossover found) {
    return Prose.of(
        "{} is faster at {}, and {} at {}",
        Cells.route(found.fasterBelow()),
        amount(found.bracket().below()),
        Cells.route(found.fasterAbove()),
        Figures.whole(found.bracket().above()));
  }

  private Prose capacity(String routeName, SizeSeries.Bracket bracket) {
    Optional<Figure> cap =
        Optional.ofNullable(series.capBytes())
            .map(
                bytes -> Figure.Source.journal(series.axis()).memory("/cap_bytes", (double) bytes));
    Prose record =
        Prose.join(
            ", ",
            series.of(routeName).stream()
                .filter(point -> point.size() == bracket.above())
                .map(point -> Prose.file(point.file())));
    return Note.measured(
        "Capacity",
        "{}{} {}runs out of memory at {}{}.",
        Cells.of(cap, Prose.EMPTY).within("under a cap of {}, "),
        Cells.route(routeName),
        bracket.below() > 0 ? "fits at " + Figures.whole(bracket.below()) + " and " : "",
        amount(bracket.above()),
        record.within(" ({})"));
  }

  private void byReason(Section.Builder page, String topic, Predicate<SizeSeries.Point> wanted) {
    Map<List<String>, List<String>> sizes = new LinkedHashMap<>();
    series.points().stream()
        .filter(wanted)
        .forEach(
            point ->
                sizes
                    .computeIfAbsent(
                        List.of(point.variant(), point.note()), key -> new ArrayList<>())
                    .add(Figures.whole(point.size())));
    sizes.forEach(
        (key, at) ->
            page.bullet(
                Note.unknown(
                    topic,
                    "{} at {}{}.",
                    Cells.route(key.get(0)),
                    String.join(" and ", at),
                    key.get(1).isEmpty() ? "" : ": " + key.get(1))));
  }
}
