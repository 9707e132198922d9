package warpeval.report.directory;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.report.document.ReportFiles;

/**
 * What the HTML carries, so that it can be read without the directory.
 *
 * @param records by file and then by case
 * @param patches the lines of each, by file
 * @param kernels the lines of the Warp kernels that each patch adds, by file
 */
record Attachments(
    List<RecordFile> records,
    Map<String, Map<String, String>> anchors,
    Map<String, List<String>> patches,
    Map<String, List<String>> kernels) {
  private static final int MOST_PATCH_LINES = 3000;
  private static final Pattern KERNEL = Pattern.compile("\\+(\\s*)@\\w+\\.kernel\\b.*");

  record RecordFile(String file, List<Entry> entries) {}

  record Entry(String anchor, String name, int line, String json) {}

  /** A file that is gone is left out here, and is for {@code validate} to report. */
  static Attachments of(Path root, List<String> files) {
    var found =
        new Attachments(new ArrayList<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    for (String file : files) {
      if (file.equals(ReportFiles.JOURNAL) || !Files.isRegularFile(root.resolve(file))) {
        continue;
      }
      if (file.endsWith(".jsonl")) {
        found.addRecords(file, Disk.text(root.resolve(file)).lines().toList());
      } else if (file.startsWith("solutions/")) {
        found.addPatch(file, Disk.text(root.resolve(file)).lines().toList());
      }
    }
    return found;
  }

  private void addRecords(String file, List<String> lines) {
    List<Entry> entries = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      String anchor = "record-" + (records.size() + 1) + "-" + (at + 1);
      String name = caseOf(lines.get(at));
      entries.add(
          new Entry(anchor, Quoting.oneLine(name), at + 1, Quoting.printable(lines.get(at))));
      anchors.computeIfAbsent(file, key -> new TreeMap<>()).put(name, anchor);
    }
    records.add(new RecordFile(file, entries));
  }

  private static String caseOf(String line) {
    try {
      return Json.MAPPER.readTree(line).path("case").asText();
    } catch (JsonProcessingException damaged) {
      return "unreadable";
    }
  }

  private void addPatch(String file, List<String> lines) {
    kernels.put(file, kernelsIn(lines));
    Stream<String> rest =
        lines.size() > MOST_PATCH_LINES ? Stream.of("… the file has the rest") : Stream.empty();
    patches.put(
        file,
        Stream.concat(lines.stream().limit(MOST_PATCH_LINES).map(Attachments::printable), rest)
            .toList());
  }

  /** A kernel ends before the next line that is no deeper than its decorator. */
  private static List<String> kernelsIn(List<String> patch) {
    List<String> lines = new ArrayList<>();
    int indent = -1;
    boolean defined = false;
    for (String line : patch) {
      Matcher start = KERNEL.matcher(line);
      if (start.matches()) {
        indent = start.group(1).length();
        defined = false;
      } else if (indent < 0
          || !line.startsWith("+")
          || (defined && line.matches("\\+\\s{0," + indent + "}[^\\s)].*"))) {
        indent = -1;
        continue;
      }
      defined |= line.matches("\\+\\s*def .*");
      lines.add(printable(line.substring(Math.min(line.length(), 1 + indent))));
    }
    return lines.stream().limit(MOST_PATCH_LINES).toList();
  }

  private static String printable(String line) {
    return Quoting.printable(line.replace("\t", "    "));
  }
}
