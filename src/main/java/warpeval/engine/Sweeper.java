package warpeval.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.Finished;
import warpeval.measure.Records;
import warpeval.measure.Workload;
import warpeval.measure.WorkloadRun;
import warpeval.protocol.Binding;
import warpeval.protocol.CudaDevice;
import warpeval.protocol.Event;
import warpeval.protocol.Figures;
import warpeval.protocol.Gap;
import warpeval.protocol.Measurement;
import warpeval.protocol.Regime;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;
import warpeval.protocol.Sweep;
import warpeval.solutions.Recipe;
import warpeval.solutions.RoutePatch;

/** Measures variants of a seam side by side, through its driver and then in the whole workload. */
record Sweeper(Work work, Seam seam) {
  void measure(int stage, List<String> variants) {
    work.say("measuring " + String.join(", ", variants) + ", cold and warm");
    variants.forEach(variant -> work.copies().variant(seam, variant));
    List<JsonNode> records = drive(variants);
    var judge = new Records(work.session().host().admitsTestDouble());
    Stream<String> strongest =
        records.stream()
            .filter(
                record ->
                    work.on(seam).baselines().contains(record.path("case").asText())
                        && judge.objection(record).isEmpty())
            .min(
                Comparator.comparingDouble(
                    record -> record.path("timing").path("seconds").asDouble()))
            .map(record -> record.path("case").asText())
            .stream();
    Stream.concat(strongest, variants.stream().filter(Solution.WARP::equals))
        .toList()
        .forEach(variant -> records.add(wholeWorkload(variant)));

    String file = work.saveRecords(work.fileStem(seam) + "-stage" + stage, records);
    List<Measurement> kept = new ArrayList<>();
    Map<String, String> discarded = new TreeMap<>();
    for (JsonNode record : records) {
      judge
          .objection(record)
          .ifPresentOrElse(
              why -> discarded.put(record.path("case").asText(), why),
              () -> kept.add(Records.measurement(file, record)));
    }
    work.record(
        new Event.Measured(
            seam.id(),
            new Sweep(
                stage,
                kept,
                List.of(),
                discarded,
                Map.of(),
                false,
                lock(records.get(0).path("lock")))));
    discarded.forEach(
        (name, why) -> {
          throw new Work.Lacking(
              Gap.Artifact.MEASUREMENT, "the case " + name + " was discarded, since " + why);
        });
  }

  private List<JsonNode> drive(List<String> variants) {
    Copies copies = work.copies();
    Path out = copies.scratch().resolve("sweep.jsonl");
    Disk.delete(out);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                driver().toString(),
                "--captures",
                copies.store(seam).toString(),
                "--copies",
                copies.folder().toString(),
                "--out",
                out.toString(),
                "--device",
                work.plan().device()));
    arguments.addAll(Regime.driverCases(variants));
    Finished finished =
        work.lab()
            .scheduler()
            .run(
                work.environment()
                    .interpreter()
                    .job(
                        copies.scratch().resolve("driver"), arguments, copies.scratch(), Map.of()));
    if (!finished.ok()) {
      throw new Work.Lacking(
          Gap.Artifact.MEASUREMENT, "the driver ended with " + finished.failure());
    }
    return Disk.text(out)
        .lines()
        .map(line -> Disk.unchecked(() -> Json.MAPPER.readTree(line)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The driver runs from the report, so the file that is delivered is the file that ran. */
  private Path driver() {
    Binding binding = work.on(seam).contract().orElseThrow().binding();
    Recipe recipe = work.recipes().named(binding.recipe());
    Map<String, String> routeFiles =
        recipe.routes().stream()
            .collect(
                Collectors.toMap(
                    Recipe.Route::name,
                    route ->
                        new RoutePatch(work.recipes(), work.snapshot(), seam, binding, route)
                            .routeFile()));
    // JSON's strings, numbers and objects are Python's too.
    String filled =
        "COPY_METHOD = %s\nSIZE = %s\nSWITCH = %s\nENTRY = %s\nROUTE_FILES: dict[str, str] = %s"
            .formatted(
                Json.tree(work.on(seam).capture().orElseThrow().method()),
                binding.size().get(0).count(),
                Json.tree(RoutePatch.switchOf(seam)),
                Json.tree(recipe.entry()),
                Json.pretty(routeFiles));
    Bundle bundle = work.session().host().bundle();
    String source =
        Disk.text(bundle.path("scripts/driver-template.py"))
            .replaceFirst(
                "(?s)(?<=# --- Fill in for the seam ---\n).*(?=# --- End ---)",
                Matcher.quoteReplacement(filled));
    return work.report().addDriver(work.on(seam).number(), source, bundle);
  }

  private JsonNode wholeWorkload(String variant) {
    work.say("timing the whole workload on " + variant);
    Copies copies = work.copies();
    WorkloadRun run =
        copies.runWorkload(
            copies.variant(seam, variant),
            Workload.Mode.TIME,
            List.of(),
            copies.switchedTo(seam, variant));
    ObjectNode record =
        Records.compose(
            Regime.WORKLOAD.caseOf(variant),
            run.finished().seconds(),
            run.peakBytes(),
            work.environment().fingerprint());
    if (!run.finished().ok()) {
      return record
          .put("error", run.finished().failure())
          .put("returncode", run.finished().status());
    }
    if (variant.equals(Solution.WARP)) {
      CudaDevice device =
          requireNonNull(work.evaluation().last(Event.DeviceProbed.class).orElseThrow().device());
      ObjectNode timing =
          record
              .withObjectProperty("timing")
              .put("warp_candidate", true)
              .put("launches", run.launches());
      if (run.devices().equals(List.of(device.alias()))) {
        timing.put("device", device.alias()).set("warp_device", Json.tree(device));
      }
    }
    return record;
  }

  private static String lock(JsonNode held) {
    if (!held.isObject()) {
      return "";
    }
    String free =
        held.path("free_bytes").isNumber()
            ? Figures.memory(held.path("free_bytes").asDouble())
            : "unknown";
    return "%s was held for the driver's whole sweep; free device memory then: %s; other processes on the device: %s"
        .formatted(held.path("lock").asText(), free, held.path("other_tenants").asText("unknown"));
  }
}
