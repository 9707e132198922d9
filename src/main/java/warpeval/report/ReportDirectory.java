package warpeval.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import freemarker.core.HTMLOutputFormat;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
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
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;

/** The deliverable on disk. A raw record or a patch, once written, is never replaced. */
public record ReportDirectory(Path root) {
  static final String NAME = "warp-evaluation-report";
  static final String JOURNAL = "results/journal.jsonl";
  static final String COMMANDS = "benchmarks/README.md";
  static final String REQUIREMENTS = "benchmarks/requirements.txt";

  /** The usual name, or the first numbered one that is free. */
  public static Path defaultIn(Path folder) {
    return folder.resolve(unused(folder, NAME, ""));
  }

  public static Path requireFree(Path directory) {
    if (Files.exists(directory)
        && !(Files.isDirectory(directory) && Disk.list(directory).isEmpty())) {
      throw new UserError(
          directory
              + " already exists, and a report never overwrites anything. Give --out a new or empty"
              + " folder.");
    }
    return directory;
  }

  private static String unused(Path folder, String stem, String suffix) {
    return names(stem, suffix)
        .filter(name -> !Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .orElseThrow();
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

  private String add(String stem, String suffix, byte[] content) {
    String path = unused(root, stem, suffix);
    Disk.write(root.resolve(path), content);
    return path;
  }

  public byte[] read(String path) {
    return Disk.bytes(root.resolve(path));
  }

  /**
   * Writes a seam's driver, the harness that it imports and the recipe's folder, if it has one. A
   * driver that has run is never replaced: another source gets the next free name.
   */
  public Path addDriver(int number, String source, @Nullable Path recipe, Bundle bundle) {
    Path folder = root.resolve("benchmarks");
    Stream.of("measure.py", "warp_eval")
        .forEach(part -> copyOnce(bundle.path("scripts/" + part), folder.resolve(part)));
    if (recipe != null) {
      copyOnce(recipe, folder.resolve("recipes").resolve(Disk.name(recipe)));
    }
    Path driver =
        names("driver_b" + number, ".py")
            .map(folder::resolve)
            .filter(file -> !Files.exists(file) || Disk.text(file).equals(source))
            .findFirst()
            .orElseThrow();
    Disk.write(driver, source);
    return driver;
  }

  private static void copyOnce(Path from, Path to) {
    if (!Files.exists(to)) {
      Disk.copy(from, to);
    }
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
    Disk.write(root.resolve(JOURNAL), journal);
    Disk.write(
        root.resolve(COMMANDS),
        markdown.render("benchmarks.md.ftl", Reproduction.of(evaluation, drivers)));
    evaluation
        .last(Event.EnvironmentReady.class)
        .ifPresent(
            ready -> Disk.write(root.resolve(REQUIREMENTS), Reproduction.requirements(ready)));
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
        .filter(file -> !file.equals(COMMANDS) && Files.isRegularFile(root.resolve(file)))
        .collect(Collectors.toMap(file -> file, file -> Hashes.of(TextFiles.decode(read(file)))));
  }
}
