package warpeval.validate.own;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Hashes;
import warpeval.validate.common.Findings;
import warpeval.validate.read.Code;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.JsonFile;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.Results;
import warpeval.validate.read.Side;

/** The journal is whole, tells of work in the protocol's order, and accounts for every figure. */
public record JournalCheck(
    DirectoryReader directory, Results results, ReportJson reportJson, Findings findings) {
  private static final Code JOURNAL_BROKEN = Code.error("journal-broken");
  private static final Code UNAUTHORIZED = Code.error("unauthorized");
  private static final Code CONTRACT_LATE = Code.error("contract-late");
  private static final Code RECORD_UNJOURNALED = Code.error("record-unjournaled");

  private static final Set<String> WORK =
      Set.of(
          "environment_ready",
          "profiled",
          "retaken",
          "replayed",
          "floor_settled",
          "solution_settled",
          "device_probed",
          "compiled",
          "measured",
          "combined");

  public void run() {
    if (directory.has(Results.JOURNAL)) {
      chain();
      authorization();
      contracts();
      citedRecords();
    }
  }

  private void chain() {
    List<String> lines = directory.text(Results.JOURNAL).lines().toList();
    for (JsonFile.Document entry : results.journal()) {
      String due = entry.line() == 1 ? "" : Hashes.of(lines.get(entry.line() - 2));
      if (!entry.json().path("previous").asText().equals(due)) {
        add(
            JOURNAL_BROKEN,
            entry,
            "The hash chain breaks here: the line before was changed or removed. Restore the"
                + " journal with `warp-eval report`.");
      }
    }
  }

  private void authorization() {
    boolean approved = false;
    JsonNode approvedScope = null;
    for (JsonFile.Document entry : results.journal()) {
      String event = event(entry);
      JsonNode scope = entry.json().at("/data/scope");
      approvedScope =
          event.equals("approved") ? scope : event.equals("moved") ? null : approvedScope;
      // Refusing a scope that grew brings back the one that was approved.
      approved =
          event.equals("approved")
              || (event.equals("previewed") && scope.equals(approvedScope))
              || (approved && !event.equals("declined") && !event.equals("moved"));
      if (!approved && WORK.contains(event)) {
        add(
            UNAUTHORIZED,
            entry,
            "`" + event + "` has no approval before it. Evaluate again, and authorize first.");
        return;
      }
    }
  }

  private void contracts() {
    Map<String, JsonFile.Document> frozen = new TreeMap<>();
    Set<String> ran = new HashSet<>();
    for (JsonFile.Document entry : results.journal()) {
      JsonNode data = entry.json().path("data");
      String seam = data.path("seam").asText();
      boolean freezes = event(entry).equals("contract_frozen");
      if (freezes
          ? ran.contains(seam)
          : showsWarpOutput(data) && ran.add(seam) && !frozen.containsKey(seam)) {
        add(
            CONTRACT_LATE,
            entry,
            "The contract of "
                + seam
                + " was not frozen before its first Warp output. Evaluate the seam again.");
      }
      if (freezes) {
        frozen.put(seam, entry);
      }
    }
    frozen.values().forEach(entry -> contractFile(entry.json().path("data")));
  }

  private static boolean showsWarpOutput(JsonNode data) {
    JsonNode solution = data.path("solution");
    boolean ran =
        solution.hasNonNull("patch") && solution.path("status").asText().matches("PASSED|FAILED");
    Stream<JsonNode> outputs =
        ran ? Stream.of(solution) : data.at("/sweep/measurements").valueStream();
    return data.has("seam") && outputs.anyMatch(each -> Side.namesWarp(each.path("name").asText()));
  }

  private void contractFile(JsonNode frozen) {
    String file = frozen.path("file").asText();
    JsonNode due = frozen.at("/contract/tolerance");
    if (results.documents(file).stream()
        .anyMatch(saved -> !saved.json().path("tolerance").equals(due))) {
      findings.addIn(
          file,
          Code.FILE_CHANGED,
          1,
          "The tolerance is not the one that was frozen. Restore it: the journal gives %s.",
          due);
    }
  }

  /** What was measured before a move, or slipped in later, belongs to no event that counts. */
  private void citedRecords() {
    Set<String> announced = new HashSet<>();
    for (JsonFile.Document entry : results.journal()) {
      if (event(entry).equals("moved")) {
        announced.clear();
      }
      announced.addAll(entry.json().findValuesAsText("file"));
    }
    reportJson.figures().stream()
        .flatMap(figure -> figure.record().stream())
        .map(RawRecord::file)
        .filter(file -> !announced.contains(file))
        .forEach(
            file ->
                findings.addIn(
                    file,
                    RECORD_UNJOURNALED,
                    1,
                    "The report takes figures from this file, but the journal has no such"
                        + " measurement on the present host. Run `warp-eval report`."));
  }

  private static String event(JsonFile.Document entry) {
    return entry.json().path("event").asText();
  }

  private void add(Code code, JsonFile.Document entry, String message) {
    findings.addIn(Results.JOURNAL, code, entry.line(), "%s", message);
  }
}
