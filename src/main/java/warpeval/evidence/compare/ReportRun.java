package warpeval.evidence.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.evidence.input.Fields;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.input.Lines;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Run;
import warpeval.evidence.packet.Unit;
import warpeval.io.UserError;
import warpeval.protocol.measured.Regime;

/** What a report directory measured, and under which conditions, from its raw records. */
final class ReportRun {
  /** With the changes and the sentences that a comparison makes of it. */
  private static final int BYTES_OF_A_CASE = 2000;

  /** What a cited file costs of the allowance, however short it is. */
  private static final int BYTES_OF_A_FILE = 10_000;

  /** The host, the commit and the inputs. */
  final Map<String, String> conditions = new TreeMap<>();

  /** The inputs of each seam. */
  final Map<String, String> inputs = new TreeMap<>();

  final Map<String, String> versions = new TreeMap<>();

  /** By seam and case. A case that failed is not among them. */
  final Map<String, Case> cases = new TreeMap<>();

  /** Cases whose process ended with an error, by seam and case, without a size. */
  final Set<String> crashed = new HashSet<>();

  private final Path directory;
  private final String name;
  private final HeapBudget allowance;

  /** One record's figures. {@code fastest} and {@code slowest} are its samples' extremes. */
  record Case(
      String name, String route, Map<String, Run.Total> figures, double fastest, double slowest) {}

  ReportRun(Path directory, String name, HeapBudget allowance) {
    this.directory = directory;
    this.name = name;
    this.allowance = allowance;
    if (!Files.isRegularFile(directory.resolve("report.json"))) {
      throw new UserError(
          name + " has no report.json. Give the directory that an evaluation wrote.");
    }
    Input input = input("report.json");
    JsonStream.walk(
        input,
        json ->
            json.eachMember(
                key -> {
                  switch (key) {
                    case "commit", "workload" -> conditions.put(key, json.text());
                    case "seams" -> json.eachElement(() -> seam(json.record(), input));
                    default -> {}
                  }
                }));
    requireWhole(input);
    if (!conditions.containsKey("commit")) {
      throw input.error("names no commit. Render the report again.");
    }
  }

  private void seam(Fields seam, Input facts) {
    String symbol = seam.required("symbol");
    String id =
        inputs.containsKey("the inputs of " + symbol)
            ? symbol + " at " + seam.text("location")
            : symbol;
    inputs.put(facts.keep("the inputs of " + id), facts.keep(seam.at("workload").text("text")));
    Set<String> files = new LinkedHashSet<>();
    collectFiles(seam.node(), files);
    for (String file : files) {
      Input input = input(file);
      input.keep(BYTES_OF_A_FILE);
      Lines.each(
          input,
          (line, lines) -> {
            // A record may hold as much as its line does, and a file can be cited again and again.
            input.keep(line);
            if (!line.isBlank()) {
              JsonStream.line(line, input, lines).ifPresent(record -> add(id, record, input));
            }
          });
      requireWhole(input);
    }
  }

  private static void collectFiles(JsonNode node, Set<String> files) {
    if (node.path("file").isTextual() && node.path("case").isTextual()) {
      files.add(node.path("file").asText());
    }
    node.forEach(child -> collectFiles(child, files));
  }

  private void add(String seam, Fields record, Input input) {
    Fields timing = record.at("timing");
    String label = input.keep(seam + ", " + record.required("case"));
    if (record.has("error") && record.has("returncode")) {
      crashed.add(label);
    }
    if (!timing.has("seconds") || record.has("error")) {
      return;
    }
    Fields env = record.at("env");
    Stream.of("host", "os", "cpu", "cores", "gpu")
        .filter(env::has)
        .forEach(key -> note(conditions, key, env.text(key)));
    env.at("threads")
        .node()
        .forEachEntry(
            (key, value) -> note(conditions, input.keep(InputLimits.brief(key)), value.asText()));
    env.at("versions")
        .node()
        .forEachEntry(
            (key, value) -> note(versions, input.keep(InputLimits.brief(key)), value.asText()));
    Stream.of("python", "driver")
        .filter(env::has)
        .forEach(key -> note(versions, key, env.text(key)));

    Map<String, Run.Total> figures = new LinkedHashMap<>();
    double seconds = timing.at("seconds").node().asDouble(Double.NaN);
    if (!(seconds >= 0 && seconds < 1e9)) {
      throw record.errors().apply("timing.seconds is no time. Run `validate` on the report.");
    }
    figures.put("time", new Run.Total(Numbers.round(seconds * 1e9), Unit.NS));
    Optional.ofNullable(record.at("host").amountOrNull("peak_bytes"))
        .ifPresent(bytes -> figures.put("host memory", new Run.Total(bytes, Unit.BYTES)));
    Optional.ofNullable(record.at("device").amountOrNull("process_bytes"))
        .ifPresent(bytes -> figures.put("device memory", new Run.Total(bytes, Unit.BYTES)));
    Optional.ofNullable(record.at("device").amountOrNull("allocator_bytes"))
        .filter(bytes -> bytes > 0)
        .ifPresent(
            bytes -> figures.put("device allocators' peak", new Run.Total(bytes, Unit.BYTES)));
    DoubleSummaryStatistics samples =
        timing.list("samples_s").stream()
            .mapToDouble(sample -> sample.node().asDouble())
            .summaryStatistics();
    String size = record.has("size") ? ", size " + record.text("size") : "";
    cases.put(
        input.keep(label + size),
        new Case(
            label,
            seam + ", " + Regime.routeOf(record.text("case")),
            figures,
            samples.getMin(),
            samples.getMax()));
    input.keep(BYTES_OF_A_CASE);
  }

  /** A report that was resumed elsewhere has more than one value. */
  private static void note(Map<String, String> known, String key, String value) {
    known.merge(
        key,
        value,
        (earlier, added) ->
            List.of(earlier.split(" and ", -1)).contains(added)
                ? earlier
                : InputLimits.name(earlier + " and " + added));
  }

  private Input input(String file) {
    try {
      Path path = directory.resolve(file).toRealPath();
      if (path.startsWith(directory.toRealPath())) {
        return new Input(path, name + "/" + file, allowance);
      }
    } catch (IOException | InvalidPathException absent) {
      // Reported below.
    }
    throw new UserError(
        name
            + " cites "
            + InputLimits.brief(file)
            + ", which is not in it. Run `validate` on the report.");
  }

  private static void requireWhole(Input input) {
    if (input.isCutOff()) {
      throw input.error("is cut off. Copy the report again.");
    }
  }
}
