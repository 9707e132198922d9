package warpeval.engine.sweep;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warpeval.engine.contract.Standard;
import warpeval.engine.messages.Terms;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.process.Finished;
import warpeval.measure.records.Records;
import warpeval.measure.workspace.Batch;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Seam;
import warpeval.report.directory.ReportDirectory;

/**
 * A seam's driver: filled in from the template, kept in the report, and run as a step of a sweep.
 */
public record Driver(
    Recorder recorder,
    ReportDirectory report,
    Environment environment,
    Captures captures,
    Bundle bundle,
    SweepJob job,
    Seam seam) {
  /** A sample is a run of as many captured calls as today's code makes in this time. */
  private static final double SECONDS_PER_RUN = 2;

  private static final long LEAST_MEMORY_CAP = 4L << 30;

  /** What {@code driver-template.py} is told of the seam. */
  private record Filling(
      String copyMethod,
      int callsPerRun,
      List<Capture.Size> sizes,
      @Nullable Binding binding,
      List<Lowering.Axis> axes,
      @Nullable String oracle,
      List<String> loopState,
      Terms.Closeness tolerance,
      Map<String, Route.Patch> patches) {}

  Batch.Step step() {
    job.patchSets().forEach(job.copies()::of);
    // A report may have come from elsewhere, so the same bytes run from the scratch folder.
    Path file = folder().resolve("driver.py");
    Disk.write(file, source());
    String recipe = binding().map(Binding::recipe).orElse(null);
    if (recipe != null) {
      Disk.copy(
          bundle.path("templates/recipes/" + recipe), folder().resolve("recipes").resolve(recipe));
    }
    report.addDriver(recorder.on(seam).number(), Disk.text(file), recipe, bundle);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                file.toString(),
                "--captures",
                captures.store(seam).toString(),
                "--copies",
                job.copies().folder().toString(),
                "--out",
                output().toString(),
                "--device",
                recorder.plan().device(),
                "--memory-cap",
                String.valueOf(memoryCap())));
    // The usual pace is the tool's own choice, so it must not cost a patch its check.
    if (job.patchSets().size() > 1 && recorder.plan().get(Plan.Part.BUDGET).isEmpty()) {
      arguments.add("--check-a-size");
    }
    job.patchSets().forEach(patchSet -> arguments.add(patchSet.name()));
    return new Batch.Step(
        "the driver's cases",
        environment.interpreter().job(folder(), arguments, folder(), Map.of()),
        false);
  }

  List<JsonNode> records() {
    Finished finished = job.batch().ending(folder()).finished();
    if (!finished.ok()) {
      throw new MissingEvidence(
          Gap.Artifact.MEASUREMENT, "the driver ended with " + finished.failure());
    }
    List<JsonNode> records = Disk.text(output()).lines().map(Records::parse).toList();
    // A resized case may well need more room than any disk has.
    records.stream()
        .filter(record -> !record.has("axis"))
        .forEach(record -> job.batch().stopIfDiskWasFull(record.toString()));
    return records;
  }

  /** The stated budget, or else room for a few times what the workload needs today. */
  long memoryCap() {
    Long peak = recorder.census().whole().hostBytes();
    return recorder
        .evaluation()
        .facts()
        .stated(seam)
        .number(FactKey.MEMORY_BUDGET_MIB)
        .map(mib -> (long) (mib * Figures.MIB))
        .orElse(Math.max(LEAST_MEMORY_CAP, 2 * requireNonNullElse(peak, 0L)));
  }

  private String source() {

    Capture capture = recorder.on(seam).capture().orElseThrow();

    Census.Stage stage = recorder.callsOf(seam);
    double perCall =
        capture.timedSizes().stream()
            .findFirst()
            .map(Capture.Size::seconds)
            .orElse(stage.perCall().seconds());
    Standard standard = Standard.of(recorder.on(seam).contract().orElseThrow());
    var settings =
        new Filling(
            capture.method(),
            (int) Math.max(1, Math.min(SECONDS_PER_RUN / perCall, 100)),
            capture.timedSizes(),
            standard.binding(),
            recorder.on(seam).lowering().map(Lowering::axes).orElse(List.of()),
            standard.oracle(),
            standard.loopState(),
            standard.closeness(),
            job.patchSets().stream()
                .filter(patchSet -> !patchSet.patches().isEmpty())
                .collect(Collectors.toMap(PatchSet::name, patchSet -> patchSet.patches().get(0))));
    // Within a raw string, so that nothing from the target can end it.
    String filled =
        "SEAM = json.loads(r'''\n" + Json.pretty(settings).replace("'", "\\u0027") + "''')\n";
    return Disk.text(bundle.path("scripts/driver-template.py"))
        .replaceFirst(
            "(?s)(?<=# --- Fill in for the seam ---\n).*(?=# --- End ---)",
            Matcher.quoteReplacement(filled));
  }

  private Optional<Binding> binding() {
    return recorder.on(seam).contract().orElseThrow().bound();
  }

  private Path folder() {
    return job.folder().resolve("driver");
  }

  private Path output() {
    return folder().resolve("records.jsonl");
  }
}
