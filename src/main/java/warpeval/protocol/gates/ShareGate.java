package warpeval.protocol.gates;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.measured.Ceiling;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Seam;

/** Gate F: even a free stage would not move any metric that the user cares about. */
public record ShareGate(Seam seam, StatedFacts facts, Settings settings) {
  public Optional<Removal> check(Ceiling ceiling, int stage) {
    if (!settings.unmeasurableObjectives().isEmpty()) {
      return Optional.empty();
    }
    List<Metric> wanted =
        settings.objectives().stream()
            .flatMap(objective -> objective.metric().stream())
            .distinct()
            .sorted()
            .toList();
    List<Metric> known = wanted.stream().filter(metric -> ceiling.of(metric).isPresent()).toList();
    Optional<Ceiling.OnDevice> device =
        wanted.contains(Metric.MEMORY) ? Optional.ofNullable(ceiling.device()) : Optional.empty();
    if (!known.containsAll(needed(wanted))
        || device.filter(peaks -> !peaks.isKnownToStay()).isPresent()
        || known.stream().anyMatch(metric -> worthPursuing(ceiling, metric))) {
      return Optional.empty();
    }
    String fact =
        "by %s, making %s free would give %s (%s; %s)"
            .formatted(
                ceiling.source(),
                seam.symbol(),
                Stream.concat(
                        known.stream().map(ceiling::arithmetic),
                        device.stream().flatMap(Ceiling.OnDevice::arithmetic))
                    .collect(joining(", ")),
                target(Metric.TIME)
                    .map(seconds -> "target " + Figures.time(seconds))
                    .orElse("no time target"),
                target(Metric.MEMORY)
                    .map(bytes -> "memory budget " + Figures.memory(bytes))
                    .orElse("no memory budget assumed"));
    return Optional.of(
        Removal.gate(
            "F",
            stage,
            fact,
            "no implementation of this stage could improve the workload by 1.5×"));
  }

  /** Missing data fires nothing: the metrics that the pattern exhausts must have been seen. */
  private List<Metric> needed(List<Metric> wanted) {
    PatternMatch match = seam.match();
    List<Metric> exhausted =
        match == null ? List.of() : wanted.stream().filter(match.exhausts()::contains).toList();
    return exhausted.isEmpty() ? wanted : exhausted;
  }

  private boolean worthPursuing(Ceiling ceiling, Metric metric) {
    Ceiling.Span span = ceiling.of(metric).orElseThrow();
    // A budget that is already kept is no goal, but a time target stands until a stage misses it.
    boolean reachesTarget =
        target(metric)
            .filter(
                limit -> span.floor() <= limit && (metric == Metric.TIME || span.whole() > limit))
            .isPresent();
    return reachesTarget || !Figures.isSame(span.ratio());
  }

  private Optional<Double> target(Metric metric) {
    return metric == Metric.TIME
        ? facts.number(FactKey.TARGET_MS).map(ms -> ms / 1e3)
        : facts.number(FactKey.MEMORY_BUDGET_MIB).map(mib -> mib * Figures.MIB);
  }
}
