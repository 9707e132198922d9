package warpeval.validate;

import java.util.Collection;
import java.util.List;

/** The JSON files under {@code results/}, and the records in them. */
record Results(List<JsonFile> files, List<RawRecord> records) {
  static final String JOURNAL = "results/journal.jsonl";

  /** A larger file is a trace, not records, and would not fit in memory as a tree. */
  private static final long LARGEST = 64L << 20;

  static Results read(ReportDirectory directory) {
    List<JsonFile> files =
        directory.filesUnder("results/").stream()
            .filter(file -> file.matches("(?i).*\\.(json|jsonl|ndjson)"))
            .filter(file -> directory.size(file) <= LARGEST || file.equals(JOURNAL))
            .map(file -> JsonFile.parse(file, directory.text(file)))
            .toList();
    return new Results(files, files.stream().flatMap(file -> file.records().stream()).toList());
  }

  List<RawRecord> in(Collection<String> names) {
    return records.stream().filter(record -> names.contains(record.file())).toList();
  }

  List<JsonFile.Document> documents(String name) {
    return files.stream()
        .filter(file -> file.name().equals(name))
        .flatMap(file -> file.documents().stream())
        .toList();
  }

  List<JsonFile.Document> journal() {
    return documents(JOURNAL);
  }
}
