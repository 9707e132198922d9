package warpeval.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.io.Templates;
import warpeval.io.UserError;
import warpeval.protocol.Evaluation;

/** The deliverable on disk. A raw record or a patch, once written, is never replaced. */
public record ReportDirectory(Path root) {
  static final String NAME = "warp-evaluation-report";
  static final String JOURNAL = "results/journal.jsonl";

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

  public Path addDriver(int number, String source, Bundle bundle) {
    return addDriver(number, source, null, bundle);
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
    JsonNode facts = Schemas.require("report", Json.tree(Report.of(evaluation)));
    var templates = new Templates(bundle.path("templates/report"), Markdown.FORMAT);
    Disk.write(root.resolve(JOURNAL), journal);
    Disk.write(root.resolve("report.json"), Json.pretty(facts));
    Disk.write(
        root.resolve(NAME + ".md"), templates.render("report.md.ftl", Map.of("report", facts)));
    Disk.write(
        root.resolve("benchmarks/README.md"),
        templates.render("benchmarks.md.ftl", Reproduction.of(evaluation)));
  }
}
