package warpeval.protocol.state;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;

/** What has happened to one seam so far. */
public record SeamState(Seam seam, Optional<Removal> screenedOut, List<Event.AboutSeam> events) {
  public <T extends Event.AboutSeam> List<T> all(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public <T extends Event.AboutSeam> Optional<T> last(Class<T> type) {
    return all(type).stream().reduce((earlier, later) -> later);
  }

  public Optional<Removal> removal() {
    return screenedOut.or(
        () ->
            last(Event.Removed.class)
                .filter(
                    removed ->
                        last(Event.Reopened.class)
                            .filter(
                                reopened ->
                                    events.lastIndexOf(reopened) > events.lastIndexOf(removed))
                            .isEmpty())
                .map(Event.Removed::removal));
  }

  /** Zero until the seam is selected. */
  public int number() {
    return last(Event.Selected.class).map(Event.Selected::number).orElse(0);
  }

  public String label() {
    return "B" + number();
  }

  public Optional<Capture> capture() {
    return last(Event.Replayed.class).map(Event.Replayed::capture);
  }

  /** A binding or a near miss. */
  public Optional<Binding> fit() {
    return last(Event.Fitted.class).map(Event.Fitted::binding);
  }

  /** Why a recipe that fits does not serve it. */
  public Optional<String> dispute() {
    return servedByRecipe() ? Optional.empty() : fit().flatMap(Binding::dispute);
  }

  /** Empty until the compiler has been tried, which takes calls that replay. */
  public Optional<Lowering> lowering() {
    return last(Event.Lowered.class).map(Event.Lowered::lowering);
  }

  public Optional<Contract> contract() {
    return last(Event.ContractFrozen.class).map(Event.ContractFrozen::contract);
  }

  /** Once a Warp output exists, the contract stays as it is. */
  public boolean contractLocked() {
    return all(Event.SolutionSettled.class).stream()
        .map(Event.SolutionSettled::solution)
        .anyMatch(route -> route.onWarp() && (route.ran() || route.audit() != null));
  }

  /** Whether there is a contract that what the user now states leaves as it is. */
  public boolean contractHolds(Contract.Stated stated) {
    return contract()
        .filter(frozen -> frozen.stated().equals(stated) || contractLocked())
        .isPresent();
  }

  /** Whether a recipe writes its routes, whose algorithms stand in for an outside author's. */
  public boolean servedByRecipe() {
    return contract().flatMap(Contract::bound).isPresent();
  }

  public boolean servedByCompiler() {
    return lowering().filter(Lowering::serves).isPresent();
  }

  /** Whether it is one of the compiler's further Warp patches, which the seam can do without. */
  public static boolean isFormulation(Route route) {
    return route.author() == Route.Author.COMPILER
        && BackEnd.FORMULATIONS.stream().anyMatch(each -> each.route().equals(route.name()));
  }

  /** The first of the compiler's plain routes that failed its checks. */
  public Optional<Route> failedCompiledRoute() {
    return routes().stream()
        .filter(route -> route.author() == Route.Author.COMPILER && !isFormulation(route))
        .filter(route -> route.status() == Route.Status.FAILED)
        .findFirst();
  }

  /** Whether its patches are for an outside author to write. */
  public boolean needsAuthor() {
    return !servedByRecipe() && (!servedByCompiler() || failedCompiledRoute().isPresent());
  }

  /** The build for CUDA of a route's present patch. */
  public Optional<Event.Compiled> compiled(Route route) {
    Route.Patch patch = route.patch();
    if (patch == null || route.author().outside()) {
      return Optional.empty();
    }
    return all(Event.Compiled.class).stream()
        .filter(
            built ->
                built.patch() == null
                    ? route.name().equals(Route.WARP)
                    : built.patch().equals(patch.file()))
        .findFirst();
  }

  /** An author's Warp patch may bring a better algorithm, so a baseline or a waiver comes first. */
  public boolean owesOutsideBaseline() {
    return needsAuthor()
        && routes().stream()
            .filter(route -> route.author().outside() && !route.onWarp())
            .noneMatch(
                route ->
                    route.status() == Route.Status.PASSED || route.status() == Route.Status.WAIVED);
  }

  /** Each route as it last stood, in the order in which they were taken up. */
  public List<Route> routes() {
    Map<String, Route> latest = new LinkedHashMap<>();
    for (Event.AboutSeam event : events) {
      if (event instanceof Event.SolutionSettled settled) {
        latest.put(settled.solution().name(), settled.solution());
      } else if (event instanceof Event.Submitted handed) {
        latest.put(handed.submission().name(), handed.submission().written());
      } else if (event instanceof Event.Lowered) {
        // Its mutant comes from the latest lowering, so an untried route must come from that too.
        latest.values().removeIf(SeamState::isUntriedAndCompiled);
      } else if (event instanceof Event.ContractFrozen frozen) {
        // Which route is called warp depends on whether the contract has a recipe.
        latest.values().removeIf(SeamState::isUntriedAndCompiled);
        // A verdict holds only under the contract that it was reached by.
        latest
            .values()
            .removeIf(
                route ->
                    route.author() == Route.Author.RECIPE && frozen.contract().binding() == null);
        latest.replaceAll(
            (name, route) -> route.ran() ? route.written(requireNonNull(route.patch())) : route);
      }
    }
    return List.copyOf(latest.values());
  }

  private static boolean isUntriedAndCompiled(Route route) {
    return route.author() == Route.Author.COMPILER
        && (route.status() == Route.Status.WRITTEN || route.status() == Route.Status.UNAVAILABLE);
  }

  /** The outside patches with Warp, or those without. */
  public List<Route> attempts(boolean onWarp) {
    return routes().stream()
        .filter(route -> route.author().outside() && route.onWarp() == onWarp)
        .filter(route -> route.status() != Route.Status.WAIVED)
        .toList();
  }

  public Optional<Route> route(String name) {
    return routes().stream().filter(route -> route.name().equals(name)).findFirst();
  }

  /** Today's code and the routes without Warp that passed their checks. */
  public List<String> baselines() {
    Stream<String> passed =
        routes().stream()
            .filter(route -> !route.onWarp() && route.status() == Route.Status.PASSED)
            .map(Route::name);
    return Stream.concat(Stream.of(Route.TODAY), passed).toList();
  }

  /** The Warp routes that passed their checks. */
  public List<String> prototypes() {
    return routes().stream()
        .filter(route -> route.onWarp() && route.status() == Route.Status.PASSED)
        .map(Route::name)
        .toList();
  }

  /** Every route that may be timed. */
  public List<String> timedRoutes() {
    return Stream.concat(baselines().stream(), prototypes().stream()).toList();
  }

  public Optional<Sweep> sweep() {
    return last(Event.Measured.class).map(Event.Measured::sweep);
  }

  /** The fastest correct route without Warp, as far as that has been measured. */
  public String strongest() {
    return sweep().flatMap(Sweep::strongest).map(Measurement::name).orElse(Route.TODAY);
  }

  /** {@code b1} and so on, as the start of a file's name. */
  public String fileStem() {
    return "b" + number();
  }

  /** Whether every baseline has been measured, which must come before any Warp prototype. */
  public boolean baselinesMeasured() {
    return all(Event.Measured.class).stream()
        .anyMatch(
            measured ->
                measured.sweep().discarded().isEmpty()
                    && baselines().stream()
                        .allMatch(name -> measured.sweep().of(name, Regime.WARM).isPresent()));
  }

  public boolean measuredEndToEnd() {
    if (prototypes().isEmpty()
        || routes().stream().anyMatch(route -> route.status() == Route.Status.WRITTEN)) {
      return false;
    }
    return sweep()
        .filter(sweep -> sweep.stage() == 7 && sweep.discarded().isEmpty())
        .filter(
            sweep ->
                timedRoutes().stream().allMatch(name -> sweep.of(name, Regime.WARM).isPresent()))
        .isPresent();
  }
}
