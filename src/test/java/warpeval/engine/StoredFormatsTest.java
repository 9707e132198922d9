package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.Events;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.routes.Route;
import warpeval.report.directory.ReportDirectory;
import warpeval.testing.Sandbox;
import warpeval.testing.Stored;

/** The promise that what users stored opens whole in every later release. */
class StoredFormatsTest {
  @TempDir Path root;

  @Test
  void anEvaluationOfVersion1OpensValidatesRendersAndGoesOn() {
    Sandbox box = Stored.unpack("v1-incomplete", new Sandbox(root)).withoutProcesses();
    assertThat(box.json("status").path("missing").asText()).isEqualTo("a CUDA device");
    assertThat(box.run("validate", "warp-evaluation-report", "--repo", "sim").exit()).isZero();
    assertRendersTheSameFigures(box);
    assertThat(
            box.json("compare", "warp-evaluation-report", "warp-evaluation-report")
                .path("comparable")
                .asBoolean())
        .isTrue();
    box.json("resume");
    assertThat(box.jobs).isNotEmpty();
    box.assertValid();
  }

  @Test
  void aReportOfVersion1ArrivesOnAnotherMachineEvenThroughACheckoutOnWindows() {
    Sandbox box = Stored.unpack("v1-incomplete", new Sandbox(root)).withoutProcesses();
    Disk.delete(box.stateFolder().path());
    Path journal = box.report().resolve("results/journal.jsonl");
    Disk.write(journal, Disk.text(journal).replace("\n", "\r\n"));
    assertThat(box.state("resume", "warp-evaluation-report", "--repo", "sim"))
        .isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(box.evaluation().selected().get(0).routes())
        .extracting(Route::name)
        .contains("cell-list", "warp");
  }

  @Test
  void aNewDriverGetsTodaysHarnessAndWhatRanBeforeIsKept() {
    Sandbox box = Stored.unpack("v1-incomplete", new Sandbox(root));
    Path folder = box.report().resolve("benchmarks");
    String before = Disk.text(folder.resolve("warp_eval/binding/clouds.py"));
    for (int number : List.of(2, 3)) {
      new ReportDirectory(box.report()).addDriver(number, "", "k-nearest", box.bundle);
    }
    assertThat(folder.resolve("earlier/warp_eval/binding/clouds.py")).hasContent(before);
    assertThat(folder.resolve("earlier/driver_b1.py"))
        .hasSameBinaryContentAs(folder.resolve("driver_b1.py"));
    assertThat(folder.resolve("earlier-2")).doesNotExist();
    assertThat(Disk.list(folder.resolve("warp_eval")))
        .extracting(Disk::name)
        .contains("harness", "capture", "sweep")
        .doesNotContain("lower", "profile", "operations", "checks", "sweep.py");
    Map.of(
            "warp_eval/binding/clouds.py", "scripts/",
            "recipes/radius-neighbours/recipe.py", "templates/",
            "recipes/k-nearest/recipe.py", "templates/")
        .forEach(
            (file, source) ->
                assertThat(folder.resolve(file)).hasSameBinaryContentAs(Path.of(source + file)));
    box.json("report");
    box.assertValid();
  }

  @Test
  void theExampleFromARealGpuIsWholeAndValid() throws IOException {
    Path example = Path.of("examples/particles-on-a-gpu");
    Sandbox box = new Sandbox(root).withoutProcesses();
    try (FileSystem archive = FileSystems.newFileSystem(example.resolve("report.zip"))) {
      Disk.copy(archive.getPath("/warp-evaluation-report"), box.folder.resolve("example"));
    }
    assertThat(box.folder.resolve("example/warp-evaluation-report.md"))
        .hasSameBinaryContentAs(example.resolve("warp-evaluation-report.md"));
    assertThat(box.run("validate", "example").exit()).isZero();
  }

  @Test
  void everyKindOfEventOfVersion1KeepsEveryField() {
    Sandbox box = Stored.unpack("v1-every-event", new Sandbox(root)).withCudaDouble(true);
    List<JsonNode> states = box.json("list").findValues("state");
    assertThat(states)
        .extracting(JsonNode::asText)
        .containsExactly("DELIVERED", "AWAITING_AUTHORIZATION");
    Disk.delete(box.evaluationFolder().path());
    box.assertValid();
    assertRendersTheSameFigures(box);

    Set<String> kinds = new HashSet<>();
    for (String line : Stored.everyEvent()) {
      JsonNode entry = Disk.unchecked(() -> Json.MAPPER.readTree(line));
      kinds.add(entry.path("event").asText());
      assertHolds(Json.tree(Events.decode(line)), entry.path("data"));
    }
    assertThat(kinds).hasSize(33);
  }

  /** A later version may add fields, and lose none. */
  private static void assertHolds(JsonNode read, JsonNode stored) {
    if (stored.isObject()) {
      stored
          .properties()
          .forEach(field -> assertHolds(read.path(field.getKey()), field.getValue()));
    } else if (stored.isArray()) {
      assertThat(read).hasSameSizeAs(stored);
      IntStream.range(0, stored.size()).forEach(at -> assertHolds(read.get(at), stored.get(at)));
    } else {
      assertThat(read.toString()).isEqualTo(stored.toString());
    }
  }

  private static void assertRendersTheSameFigures(Sandbox box) {
    Pattern figure = Pattern.compile("\\d[\\d.,]*[^\\w.]?(ms|µs|s|MiB|GiB|×|%)");
    List<String> stored = figure.matcher(box.markdown()).results().map(MatchResult::group).toList();
    Disk.delete(box.report().resolve("warp-evaluation-report.md"));
    box.json("report");
    assertThat(stored).hasSizeGreaterThan(10);
    assertThat(box.markdown()).contains(stored);
    box.assertValid();
  }

  @Test
  void aConfigFileOfVersion1GivesEveryOption() {
    Choices stored = ConfigFile.find(Stored.config(), root, root);
    assertThat(stored.values()).hasSize(29);
    Settings settings = stored.settings();
    assertThat(settings.plan().parts())
        .containsEntry(Plan.Part.WORKLOAD, "python drop.py")
        .containsEntry(Plan.Part.BUDGET, "1800")
        .containsEntry(Plan.Part.WINDOW, "200")
        .hasSize(15);
    assertThat(settings.tolerance()).isEqualTo(new Tolerance(1e-6, 1e-9));
    assertThat(settings.requirements())
        .extracting(Requirement::text)
        .containsExactly("time<=20ms", "speedup>=3");
    assertThat(stored.facts(Fact.Rank.USER))
        .extracting(Fact::value)
        .containsExactly("20,000 particles", "no");
    assertThat(stored.intent()).contains(Intent.OPTIONAL);
  }
}
