package warpeval.validate.read;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The JSON files of a report, and the records in those under {@code results/}. */
public final class Results {
  public static final String JOURNAL = "results/journal.jsonl";

  private final Limits limits;
  private final Map<String, JsonFile> files = new TreeMap<>();
  private final List<String> tooLarge = new ArrayList<>();
  private final List<RawRecord> records = new ArrayList<>();
  private final Map<String, List<RawRecord>> recordsByFile;

  public Results(DirectoryReader directory, Limits limits) {
    this.limits = limits;
    // A trace may lie among the records, and must not take their room.
    Stream<String> smallestFirst =
        directory.filesUnder("results/").stream()
            .filter(file -> file.matches("(?i).*\\.(json|jsonl|ndjson)"))
            .sorted(Comparator.comparingLong(directory::size));
    JsonMemoryLimit shared = JsonMemoryLimit.forRecords();
    Stream.concat(Stream.of(ReportJson.FILE).filter(directory::has), smallestFirst)
        .forEach(
            file ->
                read(
                    directory, file, file.equals(JOURNAL) ? JsonMemoryLimit.forJournal() : shared));
    for (JsonFile file : files.values()) {
      records.addAll(file.name().equals(ReportJson.FILE) ? List.of() : file.records());
    }
    Limits.require(records.size(), Limits.RECORDS, "results/", "records");
    recordsByFile = records.stream().collect(groupingBy(RawRecord::file));
  }

  private void read(DirectoryReader directory, String file, JsonMemoryLimit room) {
    Optional.of(file)
        .filter(name -> room.admits(directory.size(name)))
        .map(directory::text)
        .filter(room::take)
        .ifPresentOrElse(
            text -> files.put(file, JsonFile.parse(file, text)), () -> tooLarge.add(file));
  }

  public Collection<JsonFile> files() {
    return files.values();
  }

  Optional<JsonFile> file(String name) {
    return Optional.ofNullable(files.get(name));
  }

  /** The files that were left unread. */
  public List<String> tooLarge() {
    return tooLarge;
  }

  /** Each call is paid for, since a caller goes through all that it gets. */
  public List<RawRecord> records() {
    limits.spendOnPairs(records.size());
    return records;
  }

  public List<RawRecord> in(Collection<String> names) {
    List<RawRecord> found =
        names.stream()
            .flatMap(name -> recordsByFile.getOrDefault(name, List.of()).stream())
            .toList();
    limits.spendOnPairs((long) names.size() + found.size());
    return found;
  }

  public List<JsonFile.Document> documents(String name) {
    List<JsonFile.Document> found = file(name).map(JsonFile::documents).orElse(List.of());
    limits.spendOnPairs(found.size());
    return found;
  }

  public List<JsonFile.Document> journal() {
    return documents(JOURNAL);
  }
}
