package warpeval.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.Placeholders;
import warpeval.measure.records.Records;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.SizeSeries;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Claim;
import warpeval.protocol.target.Coverage;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternClass;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;
import warpeval.protocol.target.Target;
import warpeval.report.directory.ReportDirectory;
import warpeval.testing.RawRecords;
import warpeval.validate.Validator;
import warpeval.validate.common.Finding;
import warpeval.validate.read.Severity;

/** An evaluation that is assembled from events and raw records. Every figure in it is made up. */
final class Study {
  static final String COMMIT = "5eed5eed1a2b3c4d5e6f708192a3b4c5d6e7f809";
  static final String MARKDOWN = "warp-evaluation-report.md";
  static final String HTML = "warp-evaluation-report.html";
  static final String JOURNAL = "results/journal.jsonl";
  static final List<String> ROUTES = List.of("baseline", "cell-list", "warp-2");
  private static final double MIB = 1 << 20;

  final Path root;
  final Seam seam;
  final Seam neighbour = new Seam("tide/mesh.py", "refine", 40, null);
  final Random random;
  Consumer<ObjectNode> tamper = record -> {};
  boolean routeCompiles;
  Evaluation evaluation = Evaluation.EMPTY;
  private final ReportDirectory directory;
  private final Path journal;
  private final String words;
  private Measurement whole;

  Study(Path folder) {
    this(folder, 1, "near_pairs");
  }

  /** The words stand wherever text of the target or of its user can get in. */
  Study(Path folder, long seed, String words) {
    this.words = words;
    root = Disk.folder(folder.resolve("report"));
    journal = folder.resolve("journal.jsonl");
    directory = new ReportDirectory(root);
    random = new Random(seed);
    var match =
        new PatternMatch(
            PatternClass.NEIGHBOURS,
            List.of(Metric.TIME),
            "compares every pair",
            List.of(Source.at("tide/pairs.py", 14, "gaps = " + words + "[:, None] - xs")),
            "few points");
    seam = new Seam("tide/pairs.py", words, 12, match);
    record(
        new Event.Started(
            "tide-1", new Target("tide", COMMIT, true, "", List.of("shore"), null), "2025-03-04"));
    record(
        new Event.Screened(
            List.of(seam, neighbour),
            new Coverage(2, 2, 0, List.of(), Map.of()),
            List.of(),
            List.of(),
            List.of(),
            null));
    configure(Map.of(Plan.Part.WORKLOAD, "python flood.py " + words), List.of());
    record(new Event.IntentAnswered(Intent.OPTIONAL));
    approve();
  }

  Study record(Event... events) {
    Path elsewhere = Path.of("/no/such/folder");
    try (Journal open =
        Journal.open(
            journal,
            new Placeholders(elsewhere, new EvaluationFolder(elsewhere), elsewhere, elsewhere))) {
      Stream.of(events).forEach(open::append);
      evaluation = open.evaluation();
    }
    return this;
  }

  Study configure(Map<Plan.Part, String> plan, List<Objective> objectives) {
    var rule = new Requirement(Requirement.Quantity.SPEEDUP, 2, "speedup>=2");
    return record(
        new Event.Configured(
            new Settings(objectives, new Plan(plan), null, List.of(rule)), Settings.NONE));
  }

  Study approve() {
    var scope =
        new Scope(
            COMMIT,
            List.of(seam.id(), neighbour.id()),
            List.of(),
            evaluation.settings().plan(),
            List.of(),
            List.of(),
            false);
    return record(
        new Event.Previewed(scope),
        new Event.Approved(scope, "Go on with " + words),
        new Event.StageBegan(2));
  }

  Study profiled() {
    Census census = census(8.4, 6.9);
    whole = census.whole();
    return record(
        new Event.EnvironmentReady(env(), Map.of("numpy", "2.1.0", "warp-lang", "1.19.0"), null),
        new Event.Profiled(census));
  }

  Census census(double total, double inSeam) {
    List<Measurement> saved =
        save(
            "census",
            List.of(
                raw("workload", total, 410, 1),
                raw("stage:" + seam.id(), inSeam / 24, 400, 1),
                raw("stage:refine", 0.031, 60, 1),
                raw("hot:loadtxt", 0.95, 72, 1),
                raw("hot:end", 0, 30, 1)));
    return new Census(
        saved.get(0),
        List.of(
            new Census.Stage(
                seam.id(),
                24,
                true,
                inSeam,
                inSeam,
                Map.of(),
                saved.get(1),
                null,
                null,
                null,
                null,
                null),
            new Census.Stage(
                neighbour.id(),
                7,
                true,
                0.22,
                0.22,
                Map.of(),
                saved.get(2),
                null,
                "no device memory was allocated",
                null,
                null,
                null)),
        Map.of(),
        List.of(
            new Census.HotSpot("numpy.lib", "loadtxt", 0, false, saved.get(3), 0.95 / total, 0.13),
            new Census.HotSpot("workload", "<other programs>", 0, false, saved.get(4), 0, 0.1),
            new Census.HotSpot("workload", "<module>", 0, true, saved.get(4), 0, 0.1)),
        evaluation.settings().plan().get(Plan.Part.WINDOW).isPresent(),
        null);
  }

  Study gated(Seam minor) {
    return record(
        new Event.Removed(
            minor.id(),
            Removal.gate(
                "F",
                2,
                "making it free would give time 8.4 s / 8.2 s = 1.02×",
                "it is too small")));
  }

  /** Up to a frozen contract. */
  Study selected() {
    List<Contract.Item> items =
        Stream.of(
                "values",
                "order and ties",
                "ownership",
                "kept structures",
                "gradients",
                "cost driver")
            .map(
                name ->
                    new Contract.Item(
                        "results",
                        name,
                        Contract.Basis.ASSUMED,
                        name.equals("cost driver") ? "2000 points" : "as today's code has it"))
            .toList();
    var contract =
        new Contract(
            null,
            "an exact scan",
            Contract.Reference.NAMED,
            new Tolerance(0, 0),
            new Contract.Stated(null, null),
            new Contract.Incumbent(audit("today"), 4800, 0, 0, List.of("no points")),
            items,
            new Contract.Limits("single precision", "threads", "tiles"),
            null,
            null);
    Capture capture =
        Json.as(
            Json.tree(
                Map.of(
                    "method",
                    "pickle",
                    "calls",
                    List.of(0, 11),
                    "arguments",
                    "xs: float64[2000, 3]",
                    "result",
                    "int64",
                    "written",
                    List.of())),
            Capture.class);
    return profiled()
        .gated(neighbour)
        .record(
            new Event.Replayed(seam.id(), capture, ""),
            new Event.FloorSettled(
                seam.id(),
                new Floor(whole, save("floor", List.of(raw("floor", 1.4, 75, 1))).get(0)),
                ""),
            new Event.Selected(seam.id(), 1),
            new Event.Hypothesized(
                seam.id(),
                List.of(Claim.hypothesis("What Warp would do", "search a grid.")),
                List.of("def search(points):", "    return " + RenderingTest.HOSTILE)),
            new Event.ContractFrozen(
                seam.id(),
                contract,
                directory.addResult("b1-contract", ".json", Json.pretty(contract))));
  }

  Study withBaselines() {
    return withBaselinesBy(Route.Author.RECIPE);
  }

  Study withBaselinesBy(Route.Author author) {
    selected()
        .settle(
            checked(Route.named("cell-list", "a cell list", author), 0)
                .passed("a cell is skipped"));
    settle(
        Route.named("kd-tree", "a tree", Route.Author.RECIPE)
            .ended(Route.Status.UNAVAILABLE, "scipy is not declared"));
    return record(new Event.Measured(seam.id(), sweep(5, ROUTES.subList(0, 2))));
  }

  Study withFailedWarp() {
    return withBaselines()
        .settle(
            checked(Route.outside("warp", Route.Author.PERSON, 1), 3)
                .ended(Route.Status.FAILED, "it raised: We recommend a newer " + words));
  }

  Study withWarp() {
    withFailedWarp()
        .record(
            new Event.DeviceProbed(
                "1.19.0", new CudaDevice("cuda:0", "sm_00", "Made-up board"), ""));
    return settle(
        checked(Route.outside("warp-2", Route.Author.PERSON, 2), 0)
            .passed("its output is perturbed"));
  }

  Study complete() {
    withWarp()
        .record(
            new Event.Retaken(census(2.1, 0.4)), new Event.Measured(seam.id(), sweep(7, ROUTES)));
    List<Measurement> together =
        save(
            "combined",
            List.of(
                raw("baseline_workload", 8.6, 410, 1),
                raw("strongest_workload", 2.0, 90, 1),
                raw("warp_workload", 3.1, 520, 1)));
    return record(
            new Event.Combined(
                List.of(seam.id()),
                new Sweep(7, together, List.of(), Map.of(), Map.of(), false, "")))
        .concluded();
  }

  Study concluded(Gap... gaps) {
    return record(new Event.Concluded(List.of(gaps)));
  }

  Study settle(Route route) {
    return record(new Event.SolutionSettled(seam.id(), route));
  }

  Route checked(Route route, int regressed) {
    String path = route.name().equals("cell-list") ? "shore/pairs.py" : "tide/pairs.py";
    String diff =
        "diff --git a/%s b/%1$s\n--- a/%1$s\n+++ b/%1$s\n@@ -1,2 +1,2 @@\n import os\n-ROUTE = None\n+ROUTE = '%s'  # %s\n"
            .formatted(path, route.name(), words.replace('\n', ' '));
    var patch =
        new Route.Patch(
            directory.addPatch("b1-" + route.name(), diff.getBytes(UTF_8)),
            "",
            "",
            "TIDE=" + route.name(),
            null,
            1,
            true);
    var tests = new Audit.Tests(Audit.Verdict.NONE_RAN, "none ran");
    return route
        .written(patch)
        .audited(
            new Audit(
                audit(route.name()),
                31,
                52_000,
                0,
                regressed,
                2.1e-7,
                List.of(),
                List.of(),
                List.of(),
                tests,
                null));
  }

  private String audit(String name) {
    return directory.addResult("b1-" + name + "-audit", ".log", "It was checked.");
  }

  private Sweep sweep(int stage, List<String> routes) {
    directory.addDriver(1, "import measure\n", null, Bundle.shipped());
    List<ObjectNode> records = new ArrayList<>();
    for (String name : routes) {
      boolean warp = Route.isWarp(name);
      double call = seconds(name, 2000);
      ObjectNode warm = raw(name, call, mib(name, 2000), 7);
      warm.withObject("/host").put("retained_bytes", warp ? 3_400_000 : 0);
      warm.putObject("null_test")
          .put("scale", 4)
          .put("observed_ratio", 3.5 + random.nextDouble())
          .put("pass", true);
      records.add(
          warp
              ? phases(warm, Map.of("build", call / 5, "query", call / 3, "transfers", call / 4))
              : warm);
      boolean compiles = warp || (routeCompiles && !name.equals(Route.TODAY));
      records.add(oneShot(name, "_cold", compiles ? 2.6 : 0));
      records.addAll(compiles ? List.of(oneShot(name, "_cached", warp ? 0.05 : 0)) : List.of());
      double total = 1.5 + (warp ? 0.7 : 0) + 24 * call;
      records.add(
          phases(
              raw(name + "_workload", total, mib(name, 2000) + 9, 1),
              Map.of("in_seam", total - 1.5, "after_seam", 1.5)));
    }
    return new Sweep(
        stage,
        save("b1-stage" + stage, records),
        List.of(sizes(routes)),
        Map.of(),
        Map.of(),
        false,
        stage == 7 ? "the board's lock was held" : "");
  }

  private ObjectNode oneShot(String name, String regime, double kernels) {
    double call = seconds(name, 2000);
    double first = call + kernels + (kernels > 0 ? 0.4 : 0);
    ObjectNode record =
        phases(
            raw(name + regime, 0.21 + first, mib(name, 2000) + 4, 1),
            Map.of("import", 0.18, "load_inputs", 0.03, "first_call", first));
    List.of(1, 10, 100)
        .forEach(
            calls ->
                record
                    .withObject("/timing/totals_s")
                    .put(calls.toString(), 0.21 + first + (calls - 1) * call));
    return kernels > 0 ? phases(record, Map.of("initialization", 0.4, "kernels", kernels)) : record;
  }

  private SizeSeries sizes(List<String> routes) {
    List<SizeSeries.Point> points = new ArrayList<>();
    List<ObjectNode> records = new ArrayList<>();
    List<Long> sizes = List.of(20L, 200L, 2000L, 20_000L);
    sizes.forEach(
        size ->
            routes.forEach(
                name ->
                    records.add(
                        raw(name + "_points-" + size, seconds(name, size), mib(name, size), 5))));
    records.get(3 * routes.size()).put("error", "MemoryError");
    Iterator<Measurement> saved = save("b1-sizes", records).iterator();
    for (long size : sizes) {
      for (String name : routes) {
        Measurement measured = saved.next();
        boolean fits = mib(name, size) < 4096;
        points.add(
            new SizeSeries.Point(
                name,
                size,
                fits ? SizeSeries.Result.MEASURED : SizeSeries.Result.OUT_OF_MEMORY,
                fits ? measured : null,
                measured.file(),
                ""));
      }
    }
    points.add(
        new SizeSeries.Point(
            "cell-list",
            200_000,
            SizeSeries.Result.NOT_MEASURED,
            null,
            "",
            "the budget was spent"));
    return new SizeSeries("points", 2000, 4L << 30, points, List.of());
  }

  private static double seconds(String variant, long size) {
    return switch (variant) {
      case "baseline" -> 2e-5 + 7e-8 * size * size;
      case "cell-list" -> 2e-4 + 4e-6 * size;
      default -> 9e-4 + 2e-7 * size;
    };
  }

  private static double mib(String variant, long size) {
    return variant.equals("baseline")
        ? 40 + 9e-5 * size * size
        : (Route.isWarp(variant) ? 450 : 41) + size / 400.0;
  }

  private static ObjectNode phases(ObjectNode record, Map<String, Double> phases) {
    new TreeMap<>(phases).forEach(record.withObject("/timing/phases_s")::put);
    return record;
  }

  ObjectNode raw(String name, double seconds, double mib, int samples) {
    double[] drawn =
        random
            .doubles(samples)
            .map(noise -> seconds * (samples == 1 ? 1 : 0.85 + 0.35 * noise))
            .sorted()
            .toArray();
    ObjectNode record =
        RawRecords.of(
            name,
            drawn[samples / 2],
            Math.round(mib * MIB * (1 + random.nextDouble() / 20)),
            env());
    ObjectNode timing =
        record.withObject("/timing").put("samples", samples).set("samples_s", Json.tree(drawn));
    if (name.startsWith("warp")) {
      timing
          .put("warp_candidate", true)
          .put("statistic", Records.SYNCHRONIZED)
          .put("device", "cuda:0")
          .set("warp_device", Json.tree(new CudaDevice("cuda:0", "sm_00", "Made-up board")));
      record.putObject("device").put("process_mb", 310.0).put("process_bytes", 310_000_000);
    }
    tamper.accept(record);
    return record;
  }

  List<Measurement> save(String stem, List<ObjectNode> records) {
    String file =
        directory.addResult(
            stem, ".jsonl", records.stream().map(record -> record + "\n").collect(joining()));
    return records.stream().map(record -> Records.measurement(file, record)).toList();
  }

  private static Map<String, Object> env() {
    return Map.of(
        "python",
        "3.12.1",
        "os",
        "Linux",
        "cores",
        8,
        "threads",
        Map.of(),
        "gpu",
        "Made-up board",
        "driver",
        "0",
        "versions",
        Map.of(),
        "commit",
        COMMIT,
        "host",
        "aaaaaaaaaaaa");
  }

  Study render() {
    directory.render(evaluation, Disk.bytes(journal), Bundle.shipped());
    return this;
  }

  String text(String file) {
    return Disk.text(root.resolve(file));
  }

  List<Finding> findings() {
    return new Validator().validate(root, null).findings();
  }

  /** The errors that are found while the file has this other content. */
  List<Finding> errorsWith(String file, String content) {
    String before = text(file);
    Disk.write(root.resolve(file), content);
    List<Finding> errors =
        findings().stream().filter(finding -> finding.severity() == Severity.ERROR).toList();
    Disk.write(root.resolve(file), before);
    return errors;
  }
}
