package warpeval.engine.stages;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import warpeval.engine.contract.RecipeFitter;
import warpeval.engine.contract.SeamCompiler;
import warpeval.engine.work.Definitions;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;

/**
 * Seams that run inside one another are alternatives. Of each chain this takes the widest that a
 * route serves, so that data can stay on the device between its helpers.
 */
final class NestedSeams {
  /** One wide seam that serves this much of what its parts could is worth more than they are. */
  private static final double WELL_LOWERED = 0.8;

  /** A launch and a copy take about this long, so no route can serve a shorter call. */
  private static final double LEAST_CALL_SECONDS = 50e-6;

  private static final double BULK = 0.75;

  private final Recorder recorder;
  private final Snapshot snapshot;
  private final RecipeFitter fitter;
  private final Function<Seam, SeamCompiler> compilers;
  private final Census census;
  private final List<Census.Stage> stages;
  private final Map<Census.Stage, String> givingWay = new HashMap<>();

  NestedSeams(
      Recorder recorder,
      Snapshot snapshot,
      RecipeFitter fitter,
      Function<Seam, SeamCompiler> compilers) {
    this.recorder = recorder;
    this.snapshot = snapshot;
    this.fitter = fitter;
    this.compilers = compilers;
    this.census = recorder.census();
    this.stages = census.stages();
  }

  /** The costliest first. None of them runs mostly inside the others. */
  List<Census.Stage> choose() {
    Set<Census.Stage> best = Set.copyOf(bestAmong(stages));
    List<Census.Stage> chosen = new ArrayList<>();
    for (Census.Stage stage : stages) {
      double inside = chosen.stream().mapToDouble(stage::secondsIn).sum();
      if (isSelected(stage) || (best.contains(stage) && inside < stage.inclusiveSeconds() / 2)) {
        chosen.add(stage);
      }
    }
    return chosen;
  }

  Removal whyNot(Census.Stage stage, List<Census.Stage> chosen) {
    List<Census.Stage> inner = chosen.stream().filter(each -> each.secondsIn(stage) > 0).toList();
    if (givingWay.containsKey(stage) && !inner.isEmpty()) {
      return alternative(
          "encloses " + inner.stream().map(each -> seam(each).symbol()).collect(joining(" and ")),
          givingWay.get(stage));
    }
    SeamState outer =
        recorder.on(
            seam(chosen.stream().max(Comparator.comparingDouble(stage::secondsIn)).orElseThrow()));
    return alternative(
        "part of " + (outer.number() > 0 ? outer.label() : outer.seam().symbol()),
        "it runs inside " + outer.seam().symbol());
  }

  private List<Census.Stage> bestAmong(List<Census.Stage> some) {
    return outermost(some).stream().flatMap(stage -> best(stage).stream()).distinct().toList();
  }

  private List<Census.Stage> best(Census.Stage outer) {
    List<Census.Stage> inner = stages.stream().filter(other -> isInside(other, outer)).toList();
    Optional<String> why =
        Optional.ofNullable(givingWay.get(outer)).or(() -> whyGiveWay(outer, inner));
    why.ifPresent(reason -> givingWay.put(outer, reason));
    return why.isPresent() ? bestAmong(inner) : List.of(outer);
  }

  /** A recipe serves better than the compiler, since it changes the algorithm. */
  private Optional<String> whyGiveWay(Census.Stage outer, List<Census.Stage> inner) {
    if (inner.stream().anyMatch(this::isSelected)) {
      return Optional.of("the evaluation went on with that earlier");
    }
    List<Census.Stage> worthwhile =
        inner.stream().filter(each -> each.secondsPerCall() >= LEAST_CALL_SECONDS).toList();
    if (isSelected(outer)
        || census.share(outer) < Census.NEGLIGIBLE
        || !standIn(worthwhile, outer)) {
      return Optional.empty();
    }
    List<Census.Stage> substantial =
        worthwhile.stream().filter(each -> each.tinyCalls() == null).toList();
    if (isOpenScope() && takesNothing(outer) && part(substantial, outer) >= BULK) {
      return Optional.of("it only drives the work");
    }
    if (fits(outer)) {
      return Optional.empty();
    }
    if (standIn(worthwhile.stream().filter(this::fits).toList(), outer)) {
      return Optional.of("much of its time is spent there, and no recipe fits it");
    }
    if (servedShare(outer) >= WELL_LOWERED) {
      return Optional.empty();
    }
    List<Census.Stage> below = bestAmong(inner).stream().filter(worthwhile::contains).toList();
    List<Census.Stage> served = below.stream().filter(each -> servedShare(each) > 0).toList();
    double servedBelow =
        served.stream().mapToDouble(each -> each.secondsIn(outer) * servedShare(each)).sum();
    if (standIn(served, outer)
        && WELL_LOWERED * servedBelow > outer.inclusiveSeconds() * servedShare(outer)) {
      return Optional.of(
          "much of its time is spent there, and "
              + (servedShare(outer) > 0
                  ? "the compiler serves less of it"
                  : "neither a recipe nor the compiler serves it"));
    }
    List<Census.Stage> large = below.stream().filter(substantial::contains).toList();
    boolean isOnlyAShell =
        large.stream().anyMatch(each -> part(List.of(each), outer) >= BULK)
            || (takesNothing(outer) && standIn(large, outer));
    return isOnlyAShell && isOpenScope() && servedShare(outer) == 0
        ? Optional.of("much of its time is spent there, and no route serves either")
        : Optional.empty();
  }

  /** Whether these are most of it, or would pass Gate F without it. */
  private boolean standIn(List<Census.Stage> inner, Census.Stage outer) {
    double part = part(inner, outer);
    return part >= 0.5 || part * census.share(outer) >= Census.MAJOR;
  }

  private double part(List<Census.Stage> inner, Census.Stage outer) {
    return outermost(inner).stream().mapToDouble(each -> each.secondsIn(outer)).sum()
        / outer.inclusiveSeconds();
  }

  private List<Census.Stage> outermost(List<Census.Stage> some) {
    return some.stream()
        .filter(stage -> some.stream().noneMatch(other -> isInside(stage, other)))
        .toList();
  }

  /** The order by cost breaks the circle of two that call each other. */
  private boolean isInside(Census.Stage inner, Census.Stage outer) {
    return inner.secondsIn(outer) >= inner.inclusiveSeconds() / 2
        && (outer.secondsIn(inner) == 0 || stages.indexOf(outer) < stages.indexOf(inner));
  }

  private boolean fits(Census.Stage stage) {
    return fitter.fit(seam(stage)).isPresent();
  }

  private double servedShare(Census.Stage stage) {
    return fits(stage)
        ? 1
        : compilers
            .apply(seam(stage))
            .lower()
            .filter(Lowering::serves)
            .map(Lowering::share)
            .orElse(0.0);
  }

  private boolean takesNothing(Census.Stage stage) {
    return Definitions.of(snapshot, seam(stage)).parameters().isEmpty();
  }

  private boolean isOpenScope() {
    return recorder.evaluation().scope().orElseThrow().ownCode();
  }

  private boolean isSelected(Census.Stage stage) {
    return recorder.on(seam(stage)).number() > 0;
  }

  private Seam seam(Census.Stage stage) {
    return recorder.evaluation().candidate(stage.seam());
  }

  private static Removal alternative(String name, String fact) {
    return new Removal(Removal.Kind.ALTERNATIVE, name, 2, fact, "one seam of a chain is evaluated");
  }
}
