package warpeval.report.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import freemarker.core.HTMLOutputFormat;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.io.Templates;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.report.document.Markdown;
import warpeval.report.document.ReportFiles;
import warpeval.report.sections.Report;

/** The deliverable on disk. A raw record or a patch, once written, is never replaced. */
public record ReportDirectory(Path root) {
  public static final String NAME = "warp-evaluation-report";
  private static final String FIRST_RECORDS = "results/census.jsonl";

  /** Makes a folder with the usual name, or the first numbered one that is free. */
  public static Path createIn(Path folder) {
    requireWritable(folder);
    // Making it is the test, so that two evaluations never choose the same one.
    return names(NAME, "")
        .map(Disk.folder(folder)::resolve)
        .filter(directory -> Disk.unchecked(() -> created(directory)))
        .findFirst()
        .orElseThrow();
  }

  private static boolean created(Path directory) throws IOException {
    try {
      Files.createDirectory(directory);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  private static void requireWritable(Path folder) {
    if (!Disk.writable(folder)) {
      throw new UserError(
          "The report cannot be written in "
              + folder
              + ". Give --out a folder that can be written.");
    }
  }

  public static Path requireFree(Path directory) {
    if (Files.exists(directory)
        && !(Files.isDirectory(directory) && Disk.list(directory).isEmpty())) {
      throw new UserError(
          directory
              + " already exists, and a report never overwrites anything. Give --out a new or empty"
              + " folder.");
    }
    requireWritable(directory);
    return directory;
  }

  /**
   * Whether the evaluation with this journal may write here. It may not over another's report, nor
   * over its own once that has gone on elsewhere.
   */
  public boolean belongsTo(byte[] journal) {
    List<String> ours = TextFiles.decode(journal).lines().toList();
    if (!Files.isRegularFile(root.resolve(ReportFiles.JOURNAL))) {
      // The journal's copy can be written again. Raw records cannot.
      return ours.stream().anyMatch(line -> line.contains("\"event\":\"profiled\""))
          ? Files.exists(root.resolve(FIRST_RECORDS))
          : Files.isDirectory(root) && !Files.exists(root.resolve(NAME + ".md"));
    }
    List<String> theirs =
        TextFiles.read(root.resolve(ReportFiles.JOURNAL), "The journal").lines().toList();
    Stream<String> moves = theirs.stream().filter(line -> line.contains("\"event\":\"moved\""));
    return Stream.concat(theirs.stream().limit(1), moves).allMatch(ours::contains);
  }

  private static Stream<String> names(String stem, String suffix) {
    return Stream.iterate(1, number -> number + 1)
        .map(number -> stem + (number == 1 ? "" : "-" + number) + suffix);
  }

  /** Returns the new file's path within the report. */
  public String addResult(String stem, String suffix, String text) {
    return add("results/" + stem, suffix, text.getBytes(UTF_8));
  }

  public String addPatch(String stem, byte[] diff) {
    return add("solutions/" + stem, ".patch", diff);
  }

  /** Copies the list that pins a working tree, if the evaluation has one. */
  public void listTarget(Path list) {
    if (Files.exists(list)) {
      Disk.copy(list, root.resolve(ReportFiles.TARGET_FILES));
    }
  }

  /** A step that is run again after a crash finds the file that it wrote, and makes no second. */
  private String add(String stem, String suffix, byte[] content) {
    String path =
        names(stem, suffix).filter(name -> isFreeFor(name, content)).findFirst().orElseThrow();
    Disk.writeDurably(root.resolve(path), content);
    return path;
  }

  private boolean isFreeFor(String path, byte[] content) {
    return !Files.exists(root.resolve(path), LinkOption.NOFOLLOW_LINKS)
        || (Files.isRegularFile(root.resolve(path)) && Arrays.equals(read(path), content));
  }

  public byte[] read(String path) {
    return Disk.bytes(root.resolve(path));
  }

  /**
   * Writes a seam's driver, the harness that it imports and the recipe's folder, if it has one. A
   * driver that has run is never replaced: another source gets the next free name.
   */
  public void addDriver(int number, String source, @Nullable String recipe, Bundle bundle) {
    Path folder = root.resolve("benchmarks");
    Path spare =
        names("earlier", "")
            .map(folder::resolve)
            .filter(Files::notExists)
            .findFirst()
            .orElseThrow();
    new DriverSupport(folder, bundle).provide(recipe, spare);
    add("benchmarks/driver_b" + number, ".py", source.getBytes(UTF_8));
  }

  /** Writes all that follows from the journal. */
  public void render(Evaluation evaluation, byte[] journal, Bundle bundle) {
    Path folder = bundle.path("templates/report");
    var markdown = new Templates(folder, Markdown.FORMAT);
    List<String> drivers =
        Disk.list(root.resolve("benchmarks")).stream()
            .map(file -> "benchmarks/" + Disk.name(file))
            .filter(file -> file.matches("benchmarks/driver_.*\\.py"))
            .toList();
    Report report = Report.of(evaluation, drivers);
    Report text = report.withoutExhibits();
    Disk.write(root.resolve(ReportFiles.JOURNAL), journal);
    Disk.write(
        root.resolve(ReportFiles.COMMANDS),
        markdown.render("benchmarks.md.ftl", Reproduction.of(evaluation, drivers)));
    evaluation
        .last(Event.EnvironmentReady.class)
        .ifPresent(
            ready ->
                Disk.write(
                    root.resolve(ReportFiles.REQUIREMENTS), Reproduction.requirements(ready)));
    Disk.write(
        root.resolve(NAME + ".md"), markdown.render("report.md.ftl", Map.of("report", text)));
    Map<String, Object> page =
        Map.of("report", report, "attachments", Attachments.of(root, report.files()));
    Disk.write(
        root.resolve(NAME + ".html"),
        new Templates(folder, HTMLOutputFormat.INSTANCE)
            .render("report.html.ftl", page)
            .stripLeading());
    ObjectNode facts = (ObjectNode) Json.tree(text);
    facts.set(
        "digests",
        Json.tree(digests(Stream.concat(Stream.of(NAME + ".html"), report.files().stream()))));
    Disk.write(root.resolve("report.json"), Json.pretty(Schemas.require("report", facts)));
  }

  /** With these, neither the HTML nor a file that it shows can change unnoticed. */
  private Map<String, String> digests(Stream<String> files) {
    return files
        // The list may be too large for a digest, and the target's own hash covers it.
        .filter(file -> !file.equals(ReportFiles.TARGET_FILES))
        .filter(
            file -> !file.equals(ReportFiles.COMMANDS) && Files.isRegularFile(root.resolve(file)))
        .collect(Collectors.toMap(file -> file, file -> Hashes.of(TextFiles.decode(read(file)))));
  }
}
