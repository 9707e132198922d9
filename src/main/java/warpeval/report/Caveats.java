package warpeval.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.protocol.Claim;
import warpeval.protocol.Contract;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Plan;
import warpeval.protocol.Sweep;

/** What bounds the report's numbers, and where they were taken. */
final class Caveats {
  private Caveats() {}

  static List<Claim> of(Evaluation evaluation) {
    String workload = evaluation.settings().plan().get(Plan.Part.WORKLOAD).orElse(null);
    String noWorkload =
        evaluation
            .missing()
            .filter(gap -> gap.stage() == 2)
            .map(gap -> " Missing: " + gap.detail() + ".")
            .orElse("");
    return List.of(
        workload == null
            ? Claim.unknown("Workload provenance", "no representative data." + noWorkload)
            : Claim.observed(
                "Workload provenance",
                "the user's command \""
                    + workload.replace('"', '\'')
                    + "\", run in a scratch copy. Whether it stands for production: "
                    + stated(evaluation, FactKey.PROVENANCE)
                    + "."
                    + noWorkload),
        Claim.observed(
            "State variable",
            perSeam(evaluation, contract -> contract.binding().sizeText())
                + ". Only the captured size is measured. Its range in production: "
                + stated(evaluation, FactKey.SIZE)
                + "."),
        Claim.unknown(
            "Unmeasured route",
            perSeam(
                    evaluation,
                    contract ->
                        "without Warp, "
                            + contract.limits().unmeasured()
                            + "; with Warp, "
                            + contract.limits().untried())
                + ". One formulation does not speak for Warp."
                + idleParallelism(evaluation)),
        Claim.observed(
            "Host and budget",
            "one host, with no time budget and no control of other load. Variants ran one after"
                + " another, and each cold or whole-workload figure is a single sample."),
        Claim.observed(
            "Numerics", perSeam(evaluation, contract -> contract.limits().numerics()) + "."),
        Claim.unknown("Untested", untested(evaluation)),
        Claim.observed("Measurements discarded, and why", discarded(evaluation)));
  }

  private static String stated(Evaluation evaluation, FactKey key) {
    return evaluation.candidates().stream()
        .flatMap(seam -> evaluation.facts().stated(seam).settled(key).stream())
        .findFirst()
        .map(fact -> "\"" + fact.value() + "\", as stated")
        .orElse("not stated");
  }

  private static String idleParallelism(Evaluation evaluation) {
    return evaluation.selected().stream()
        .flatMap(
            work ->
                evaluation
                    .facts()
                    .stated(work.seam())
                    .settled(FactKey.THREADS)
                    .filter(fact -> fact.standing() == Fact.Standing.OBSERVED)
                    .map(
                        fact ->
                            " "
                                + work.label()
                                + " has parallelism that is switched off and was left so ("
                                + fact.source().cite()
                                + ").")
                    .stream())
        .collect(joining());
  }

  private static String perSeam(Evaluation evaluation, Function<Contract, String> text) {
    String joined =
        evaluation.selected().stream()
            .flatMap(
                work ->
                    work
                        .contract()
                        .map(contract -> work.label() + ": " + text.apply(contract))
                        .stream())
            .collect(joining(". "));
    return joined.isEmpty() ? "n/a, since no seam has a contract" : joined;
  }

  private static String untested(Evaluation evaluation) {
    StringBuilder text =
        new StringBuilder(
            "concurrent callers, other sizes and devices, the target's own tests, stages that stage"
                + " 1 did not flag, and side effects or settings that lie deeper than the seam's"
                + " arguments and globals.");
    if (evaluation.settings().plan().get(Plan.Part.CHECK).isEmpty()) {
      text.append(" No --check judged the workload's outcome.");
    }
    evaluation
        .census()
        .ifPresent(
            census ->
                new TreeMap<>(census.unobserved())
                    .forEach(
                        (seam, why) ->
                            text.append(" ")
                                .append(seam)
                                .append(" was not observed: ")
                                .append(why)
                                .append('.')));
    return text.toString();
  }

  private static String discarded(Evaluation evaluation) {
    String reasons =
        evaluation.all(Event.Measured.class).stream()
            .flatMap(measured -> new TreeMap<>(measured.sweep().discarded()).entrySet().stream())
            .map(entry -> entry.getKey() + ", since " + entry.getValue())
            .collect(joining("; "));
    return reasons.isEmpty() ? "none but the warm-up of each warm case." : reasons + ".";
  }

  static List<Claim> environment(Evaluation evaluation) {
    List<Claim> claims = new ArrayList<>();
    evaluation
        .last(Event.EnvironmentReady.class)
        .ifPresent(
            ready -> {
              Map<String, Object> env = ready.env();
              String versions =
                  Stream.of("numpy", "scipy", "warp-lang")
                      .filter(ready.packages()::containsKey)
                      .map(name -> ", " + name + " " + ready.packages().get(name))
                      .collect(joining());
              claims.add(
                  Claim.observed(
                      "Versions",
                      "Python "
                          + env.get("python")
                          + versions
                          + ", on "
                          + env.get("os")
                          + ". The journal lists every package."));
              String threads =
                  env.get("threads") instanceof Map<?, ?> set && !set.isEmpty()
                      ? set.toString()
                      : "not set";
              claims.add(
                  Claim.observed(
                      "Cores and threads",
                      env.get("cores")
                          + " usable cores of "
                          + requireNonNullElse(env.get("cpu"), "an unknown CPU")
                          + "; thread limits "
                          + threads
                          + "."));
            });
    Object driver =
        evaluation
            .last(Event.EnvironmentReady.class)
            .map(ready -> ready.env().get("driver"))
            .orElse("not available");
    claims.add(
        evaluation
            .last(Event.DeviceProbed.class)
            .map(Event.DeviceProbed::device)
            .map(
                device ->
                    Claim.observed(
                        "CUDA device",
                        "%s, %s, architecture %s, driver %s."
                            .formatted(
                                device.alias(), device.name(), device.architecture(), driver)))
            .orElse(
                Claim.unknown(
                    "CUDA device",
                    "not available, and so neither is its architecture, its driver or its lock.")));
    if (!evaluation.all(Event.Measured.class).isEmpty()) {
      claims.add(
          Claim.observed(
              "Timer and cache",
              "each case has a fresh process, and the timer synchronizes every live device before"
                  + " it starts and before it stops. A cold case starts with an empty kernel cache,"
                  + " and includes the import and the loading of its inputs."));
    }
    evaluation.selected().stream()
        .flatMap(work -> work.sweep().stream())
        .map(Sweep::lock)
        .filter(lock -> !lock.isEmpty())
        .distinct()
        .forEach(lock -> claims.add(Claim.observed("GPU lock", lock + ".")));
    return claims;
  }
}
