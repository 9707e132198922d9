package warpeval.report.seam;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.measured.Cores;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.DeviceUse;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Figure;
import warpeval.report.document.Prose;

/**
 * One evaluated seam, for programs.
 *
 * @param strongest the fastest correct route without Warp
 */
public record SeamData(
    String id,
    String symbol,
    String location,
    Inputs workload,
    Lowering.@Nullable Remarks compiler,
    @Nullable String strongest,
    List<RouteData> routes,
    List<Case> cases) {
  /** The same inputs give the same text. */
  record Inputs(String text) {}

  record RouteData(String name, boolean onWarp, String status, @Nullable String patch) {}

  /**
   * A route in one regime, at the captured size. What is not known is null.
   *
   * @param device null for the host
   */
  record Case(
      @JsonProperty("case") String name,
      String variant,
      String regime,
      Figure time,
      Figure shortest,
      Figure longest,
      @Nullable Figure hostMemory,
      @Nullable Figure deviceMemory,
      @Nullable Figure deviceAllocators,
      @Nullable String device,
      @Nullable Cores cores,
      boolean contended) {}

  public static SeamData of(SeamState state) {
    return new SeamData(
        state.label(),
        state.seam().symbol(),
        state.seam().location(),
        new Inputs(
            Prose.join(
                    "; ",
                    Stream.concat(
                        state
                            .contract()
                            .map(contract -> contract.item(Promise.COST_DRIVER).text())
                            .stream(),
                        state.capture().map(Capture::arguments).stream()))
                .plain()),
        state.lowering().map(Lowering::remarks).orElse(null),
        state.sweep().flatMap(Sweep::strongest).map(Measurement::name).orElse(null),
        state.routes().stream().map(SeamData::route).toList(),
        state.sweep().stream().flatMap(sweep -> cases(state, sweep)).toList());
  }

  private static RouteData route(Route route) {
    return new RouteData(
        route.name(),
        route.onWarp(),
        word(route.status()),
        Optional.ofNullable(route.patch()).map(Route.Patch::file).orElse(null));
  }

  private static Stream<Case> cases(SeamState state, Sweep sweep) {
    return state.timedRoutes().stream()
        .flatMap(
            route ->
                Stream.of(Regime.values())
                    .flatMap(
                        regime ->
                            sweep.of(route, regime).map(each -> of(route, regime, each)).stream()));
  }

  private static Case of(String route, Regime regime, Measurement measured) {
    return new Case(
        measured.name(),
        route,
        word(regime),
        Figure.time(measured),
        Figure.sample(measured, Collections.min(measured.samples())),
        Figure.sample(measured, Collections.max(measured.samples())),
        Figure.host(measured).orElse(null),
        Figure.device(measured, Gauge.PROCESS).orElse(null),
        Figure.device(measured, Gauge.ALLOCATORS).orElse(null),
        Optional.ofNullable(measured.deviceUse())
            .map(DeviceUse::device)
            .or(() -> Optional.ofNullable(measured.device()).map(CudaDevice::alias))
            .orElse(null),
        measured.cores(),
        measured.contended());
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
