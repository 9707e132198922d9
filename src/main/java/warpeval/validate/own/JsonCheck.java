package warpeval.validate.own;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.io.Schemas;
import warpeval.validate.common.Findings;
import warpeval.validate.read.Code;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.JsonFile;
import warpeval.validate.read.Results;

/** JSON files can be read and, in this tool's own reports, meet their schemas. */
public record JsonCheck(DirectoryReader directory, Results results, Findings findings) {
  private static final Code JSON_SCHEMA = Code.error("json-schema");
  private static final Code JSON_UNREADABLE = Code.warning("json-unreadable");

  private static final String REPLY = "operations/%s-reply";

  /** Which schema a file answers to. The first pattern that matches decides. */
  private static final List<Map.Entry<String, String>> SCHEMAS =
      List.of(
          Map.entry("report\\.json", "report"),
          Map.entry("results/journal\\.jsonl", "journal"),
          Map.entry("results/[^/]*\\.jsonl", "record"),
          Map.entry("results/[^/]*-contract(-\\d+)?\\.json", "contract"),
          Map.entry("results/[^/]*\\.json", REPLY));

  public void run() {
    results.files().forEach(this::inspect);
    for (String file : results.tooLarge()) {
      findings.addIn(
          file,
          unreadable(file),
          1,
          "This file is past the size limits for JSON, so it was not checked. Keep records in small"
              + " files, and traces outside results/.");
    }
  }

  private Optional<String> schema(String file) {
    return SCHEMAS.stream()
        .filter(entry -> directory.writtenByThisTool() && file.matches(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private Code unreadable(String file) {
    return schema(file).isPresent() ? JSON_SCHEMA : JSON_UNREADABLE;
  }

  private void inspect(JsonFile file) {
    boolean emptyDocument = file.documents().isEmpty() && file.name().endsWith(".json");
    if (!file.brokenLines().isEmpty() || emptyDocument) {
      findings.addIn(
          file.name(),
          unreadable(file.name()),
          file.brokenLines().stream().findFirst().orElse(1),
          "This is not JSON, so it was not checked. Restore the file as it was written.");
    }
    schema(file.name())
        .ifPresent(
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
          JSON_SCHEMA,
          document.line(),
          "This breaks the %s schema: %s. Restore the file as it was written.",
          schema,
          violation);
    }
  }
}
