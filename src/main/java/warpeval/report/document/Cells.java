package warpeval.report.document;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;

/** Time and memory, as every table prints them. */
public final class Cells {
  private Cells() {}

  public static Prose of(Optional<Figure> figure, Prose missing) {
    return figure.map(found -> Prose.of("{}", found)).orElse(missing);
  }

  public static Prose time(Optional<Measurement> measured) {
    // A stage that no sample fell on has a time that is too short to know, which is not zero.
    return measured
        .map(
            each ->
                of(
                    Optional.of(Figure.time(each)).filter(time -> time.value() > 0),
                    Prose.NOT_AVAILABLE))
        .orElse(Prose.NOT_MEASURED);
  }

  public static Prose memory(Optional<Measurement> measured) {
    return measured.map(Cells::memory).orElse(Prose.NOT_MEASURED);
  }

  public static Prose memory(Measurement measured) {
    Prose host = of(Figure.host(measured), Prose.NOT_AVAILABLE);
    Prose device = device(measured);
    if (!device.isEmpty()) {
      return Prose.of("{} host / {}", host, device);
    }
    return Figure.host(measured).isEmpty()
        ? host
        : Prose.of(
            "{} host{}",
            host,
            Prose.of(" / device {}", Prose.NOT_AVAILABLE).onlyIf(measured.onDevice()));
  }

  /** The peak on the device, with the name of its gauge. Empty if there is none. */
  public static Prose device(Measurement measured) {
    return Gauge.seeing(measured)
        .map(
            gauge -> Prose.of("{} {}", Figure.device(measured, gauge).orElseThrow(), gauge.words()))
        .orElse(Prose.EMPTY);
  }

  public static Prose route(Measurement measured) {
    return route(Regime.routeOf(measured.name()));
  }

  public static Prose route(String name) {
    return name.equals(Route.TODAY) ? Prose.of("today's code") : Prose.code(name);
  }

  /** What there is to say of each seam, after its label. */
  public static Prose perSeam(List<SeamState> seams, Function<SeamState, Prose> text) {
    return Prose.join(
        ". ", seams.stream().map(state -> text.apply(state).within(state.label() + ": {}")));
  }

  public static Prose seam(SeamState state) {
    return state.number() > 0 ? Prose.of("{}", state.label()) : Prose.code(state.seam().symbol());
  }
}
