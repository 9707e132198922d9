package warpeval.report.seam;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Block;
import warpeval.report.document.Cells;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;
import warpeval.report.document.Section;

/** The application's own calls by their size, where those that were timed are not all alike. */
public record CallSizes(SeamState state) {
  private static final double NEARLY_ALL = 0.9;

  void addTo(Section.Builder page) {
    List<Integer> places = places();
    if (places.isEmpty()) {
      return;
    }
    page.heading("The application's calls, by size");
    page.caption(
        "A warm call of each size that holds a real part of the seam's time. The other tables are"
            + " of the first.");
    page.add(
        new Block.Table(
            Stream.concat(
                    Stream.of("Arguments", "Of its calls", "Of its seconds").map(Prose::of),
                    state.timedRoutes().stream().map(Cells::route))
                .toList(),
            places.stream().map(this::row).toList()));
  }

  /** Words that follow "a call". */
  public Prose leading() {
    return Prose.of(" of its leading size").onlyIf(!places().isEmpty());
  }

  private List<Integer> places() {
    List<Capture.Size> sizes = sizes();
    boolean alike = sizes.size() == 1 && sizes.get(0).callShare() > NEARLY_ALL;
    return IntStream.range(0, alike ? 0 : sizes.size())
        .filter(place -> measured(Route.TODAY, place).isPresent())
        .boxed()
        .toList();
  }

  private List<Prose> row(int place) {
    Capture.Size size = sizes().get(place);
    Optional<Measurement> today = measured(Route.TODAY, place);
    Figure.Source record = Figure.Source.of(today.orElseThrow());
    return Stream.concat(
            Stream.of(
                Prose.code(size.arguments()),
                Prose.of("{}", record.share("/in_the_run/call_share", size.callShare())),
                Prose.of("{}", record.share("/in_the_run/time_share", size.timeShare()))),
            state.timedRoutes().stream().map(name -> cell(today, measured(name, place))))
        .toList();
  }

  private static Prose cell(Optional<Measurement> today, Optional<Measurement> routeName) {
    return routeName.isEmpty() || routeName.equals(today)
        ? Cells.time(routeName)
        : Prose.of("{}, {}", Cells.time(routeName), Ratios.time(today, routeName));
  }

  private Optional<Measurement> measured(String routeName, int place) {
    return state
        .sweep()
        .filter(sweep -> !sweep.live())
        .flatMap(sweep -> sweep.ofSize(routeName, place));
  }

  private List<Capture.Size> sizes() {
    return state.capture().map(Capture::timedSizes).orElse(List.of());
  }
}
