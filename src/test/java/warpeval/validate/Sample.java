package warpeval.validate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import warpeval.io.Json;
import warpeval.validate.common.Finding;
import warpeval.validate.common.Validation;
import warpeval.validate.read.ParsedReport;

/** A small valid report, in the agent skill's manner, that a test then edits. All is made up. */
public final class Sample {
  static final String COMMIT = "c0ffee5a1b2c3d4e5f60718293a4b5c6d7e8f901";
  static final String SWEEP = "results/rays.jsonl";
  static final String CENSUS = "results/stages.jsonl";
  static final String PATCH = "solutions/warp.patch";
  static final String SUMMARY = "One seam was measured. Curved roofs were not.";
  static final String WARP_CELLS = "45 ms | 54× faster | 610 MiB host / 48 MiB device | 1.5× less";

  private static final String MARKDOWN =
      """
      **Report schema:** `warp-evaluation/v1`
      # Sundial Warp evaluation evidence — shading

      **Commit** `%s` · **Date** 2025-06-30 · **Status** nothing was applied

      **Authorization:** "An extra is fine. Go ahead with the shadows."

      **Evaluation state:** complete

      %s

      ## Where the time goes

      From `results/stages.jsonl`.

      | ID | Operation | Time | Peak mem | Evaluation status |
      |---|---|---|---|---|
      | B1 | `cast_shadows` | 2.4 s | 930 MiB host | evaluated |
      | — | `load_tiles` | 720 ms | 150 MiB host | Gate B: reads files |

      ## B1 — shadow rays (`sundial/shade.py:31`)

      **Cause.** Each ray visits every roof.

      **Workload:** a town of 50000 roofs.

      | Solution | Time | vs baseline | Peak mem | vs baseline | Evidence |
      |---|---|---|---|---|---|
      | Baseline | 2.4 s | — | 930 MiB host | — | case `baseline` in `results/rays.jsonl` |
      | Sorted roofs | 1.7 s | same | 1900 MiB host | 2.0× more | case `sorted` in `results/rays.jsonl` |
      | Warp mesh | %s | `solutions/warp.patch`, case `warp` in `results/rays.jsonl` |

      ### Comparison by regime

      | Regime | Baseline | Warp | Time difference | Baseline mem | Warp mem | Memory difference |
      |---|---|---|---|---|---|---|
      | 50 roofs | 83 µs | 370 µs | 4.5× slower | 120 MiB host | 540 MiB host | 4.5× more |
      | One-shot cold process | 2.9 s | 5.2 s | 1.8× slower | 940 MiB host | 780 MiB host | same |

      ## Correctness of the prototype

      **Oracle:** exact ray and triangle tests.
      **Tolerances fixed before observing candidate output:** yes, exact.
      **Suite proven able to fail:** a dropped roof was caught.
      **Both sides:** 0 outputs corrected, 0 outputs regressed.

      ## Caveats that bound these numbers

      - **Workload provenance:** one survey.
      - **State variable:** roofs per tile.
      - **Unmeasured route:** none.
      - **Host and budget:** a quiet workstation.
      - **Numerics:** single precision.
      - **Untested:** night.
      - **Measurements discarded, and why:** none.

      ## Environment and reproduction

      Device `cuda:0`, driver 560, 4 cores, 4 threads, a filled cache, one lock; the timer
      synchronizes at both ends. See `benchmarks/README.md`.
      """
          .formatted(COMMIT, SUMMARY, WARP_CELLS);

  private static final String DIFF =
      """
      diff --git a/sundial/shade.py b/sundial/shade.py
      --- a/sundial/shade.py
      +++ b/sundial/shade.py
      @@ -1,2 +1,2 @@
       import os
      -MESH = False
      +MESH = "SUNDIAL_MESH" in os.environ
      """;

  private final Path root;
  private final Map<String, String> files = new TreeMap<>();
  private final Map<String, List<ObjectNode>> records = new TreeMap<>();
  private String markdown = MARKDOWN;

  public Sample(Path root) {
    this.root = root;
    files.put(PATCH, DIFF);
    files.put("benchmarks/README.md", "python benchmarks/rays.py\n");
    add(CENSUS, "shadows", 50_000, 2.43, 931);
    add(CENSUS, "tiles", 50_000, 0.718, 152);
    add(SWEEP, "baseline", 50_000, 2.43, 931);
    add(SWEEP, "sorted", 50_000, 1.66, 1880);
    add(SWEEP, "warp", 50_000, 0.0452, 611);
    add(SWEEP, "baseline_small", 50, 0.0000831, 121);
    add(SWEEP, "warp_small", 50, 0.000372, 544);
    add(SWEEP, "baseline_cold", 50_000, 2.91, 944);
    add(SWEEP, "warp_cold", 50_000, 5.23, 781);
  }

  /** A case whose name starts with "warp" ran on CUDA. */
  Sample add(String file, String name, int size, double seconds, double hostMib) {
    boolean warp = name.startsWith("warp");
    ObjectNode record = Json.MAPPER.createObjectNode().put("case", name).put("size", size);
    record.putObject("env").put("commit", COMMIT);
    record.putObject("host").put("peak_mb", hostMib);
    record.putObject("device").put("process_mb", warp ? Double.valueOf(50.4) : null);
    record.putObject("null_test").put("pass", true);
    ObjectNode timing = record.putObject("timing").put("seconds", seconds);
    timing.put("statistic", "synchronized_wall_clock");
    timing.put("warp_candidate", warp).put("device", warp ? "cuda:0" : "cpu");
    if (warp) {
      timing.putObject("warp_device").put("alias", "cuda:0");
    }
    records.computeIfAbsent(file, unused -> new ArrayList<>()).add(record);
    return this;
  }

  /** Moves what each record has under {@code timing} and {@code host} to its top. */
  void flatten() {
    for (ObjectNode record : records.values().stream().flatMap(List::stream).toList()) {
      record.setAll((ObjectNode) record.remove("host"));
      ObjectNode timing = (ObjectNode) record.remove("timing");
      if (record.get("device") instanceof ObjectNode device) {
        record.setAll(device);
      }
      record.setAll(timing);
    }
  }

  /** Sets a field, given as a JSON pointer, in the records of a case. */
  Sample set(String name, String pointer, Object value) {
    int slash = pointer.lastIndexOf('/');
    records.values().stream()
        .flatMap(List::stream)
        .filter(record -> record.get("case").asText().equals(name))
        .map(record -> (ObjectNode) record.at(pointer.substring(0, slash)))
        .forEach(holder -> holder.putPOJO(pointer.substring(slash + 1), value));
    return this;
  }

  Sample forget(String name) {
    records.values().forEach(all -> all.removeIf(r -> r.get("case").asText().equals(name)));
    return this;
  }

  Sample swap(String old, String replacement) {
    assertThat(markdown).contains(old);
    markdown = markdown.replace(old, replacement);
    return this;
  }

  /** Removes the text from one marker up to another. */
  Sample cut(String from, String upTo) {
    return swap(between(from, upTo), "");
  }

  String between(String from, String upTo) {
    int start = markdown.indexOf(from);
    return markdown.substring(start, markdown.indexOf(upTo, start + from.length()));
  }

  Sample saying(String sentence) {
    return swap(SUMMARY, SUMMARY + " " + sentence);
  }

  Sample inState(String state) {
    return swap("**Evaluation state:** complete", "**Evaluation state:** " + state);
  }

  Sample withoutWarp() {
    return swap(WARP_CELLS, "not measured | — | not measured | —").cut("### Comp", "## Caveats");
  }

  Sample file(String name, String content) {
    records.remove(name);
    files.put(name, content);
    return this;
  }

  Sample without(String name) {
    records.remove(name);
    files.remove(name);
    return this;
  }

  String markdown() {
    return markdown;
  }

  int lineOf(String text) {
    return (int) markdown.substring(0, markdown.indexOf(text) + 1).lines().count();
  }

  public Path write() {
    var all = new TreeMap<>(files);
    all.put(ParsedReport.FILE, markdown);
    records.forEach(
        (name, lines) -> all.put(name, lines.stream().map(line -> line + "\n").collect(joining())));
    try {
      for (Map.Entry<String, String> file : all.entrySet()) {
        Files.createDirectories(root.resolve(file.getKey()).getParent());
        Files.writeString(root.resolve(file.getKey()), file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return root;
  }

  Validation validate() {
    return new Validator().validate(write(), null);
  }

  List<String> codes() {
    return codes(validate());
  }

  static List<String> codes(Validation validation) {
    return validation.findings().stream().map(Finding::code).distinct().toList();
  }
}
