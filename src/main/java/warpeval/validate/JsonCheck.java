package warpeval.validate;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.io.Schemas;

/** JSON files can be read and, in this tool's own reports, meet their schemas. */
record JsonCheck(ReportDirectory directory, Results results, Findings findings) {
  private static final String REPLY = "operations/%s-reply";

  /** Which schema a file answers to. The first pattern that matches decides. */
  private static final List<Map.Entry<String, String>> SCHEMAS =
      List.of(
          Map.entry("report\\.json", "report"),
          Map.entry("results/journal\\.jsonl", "journal"),
          Map.entry("results/[^/]*\\.jsonl", "record"),
          Map.entry("results/[^/]*-contract(-\\d+)?\\.json", "contract"),
          Map.entry("results/[^/]*\\.json", REPLY));

  void run() {
    if (directory.has(Ledger.FILE)) {
      inspect(JsonFile.parse(Ledger.FILE, directory.text(Ledger.FILE)));
    }
    results.files().forEach(this::inspect);
  }

  private void inspect(JsonFile file) {
    Optional<String> schema =
        SCHEMAS.stream()
            .filter(entry -> directory.writtenByThisTool() && file.name().matches(entry.getKey()))
            .map(Map.Entry::getValue)
            .findFirst();
    boolean emptyDocument = file.documents().isEmpty() && file.name().endsWith(".json");
    if (!file.brokenLines().isEmpty() || emptyDocument) {
      findings.addIn(
          file.name(),
          schema.isPresent() ? Code.JSON_SCHEMA : Code.JSON_UNREADABLE,
          file.brokenLines().stream().findFirst().orElse(1),
          "This is not JSON, so it was not checked. Restore the file as it was written.");
    }
    schema.ifPresent(
        name ->
            file.documents()
                .forEach(
                    document ->
                        meets(
                            name.formatted(document.json().path("operation").asText()),
                            file,
                            document)));
  }

  private void meets(String schema, JsonFile file, JsonFile.Document document) {
    for (String violation : Schemas.violations(schema, document.json())) {
      findings.addIn(
          file.name(),
          Code.JSON_SCHEMA,
          document.line(),
          "This breaks the %s schema: %s. Restore the file as it was written.",
          schema,
          violation);
    }
  }
}
