package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Programs;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** An evaluation begun without a GPU and finished in another home. */
class ReportTakeoverTest {
  private static final String SEAM = "contacts.py::close_pairs";

  private static Sandbox there;
  private static Path sent;
  private static Evaluation atHome;

  @BeforeAll
  static void begin(@TempDir Path root) {
    Sandbox home =
        new Sandbox(root.resolve("laptop"))
            .file("contacts.py", Sandbox.ALL_PAIRS)
            .file("run.py", Projects.CALLER)
            .commit();
    home.scripted().calls(SEAM, 3, 3).fittingARecipe().compiled();
    home.start("--intent", "optional");
    assertThat(home.json("authorize").path("missing").asText()).isEqualTo("a CUDA device");
    atHome = home.evaluation();
    sent = root.resolve("sent");
    Disk.copy(home.report(), sent);
    there = new Sandbox(root.resolve("server"));
    there.scripted().withGpu().calls(SEAM, 3, 1).fittingARecipe().compiled();
    Programs.git(there.folder, "clone", "-q", home.repo.toString(), "sim");
    Disk.delete(root.resolve("laptop"));
  }

  @Test
  void itNeedsApprovalThereKeepsContractAndPatchesAndMeasuresAllAgain() {
    Disk.copy(sent, there.report());

    JsonNode asked =
        there.json("resume", "warp-evaluation-report", "--repo", "sim", "--python", Sandbox.PYTHON);
    assertThat(asked.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(asked.path("message").asText())
        .contains("begun elsewhere", "Runs: python run.py", "solutions/b1-warp.patch");
    assertThat(there.state("resume", "warp-evaluation-report")).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(there.jobs).isEmpty();

    JsonNode done = there.json("authorize", "--stage", "2");
    assertThat(done.path("state").asText())
        .as(done.path("message").asText())
        .isEqualTo("DELIVERED");
    // Python imports from beside a script, and anybody may have put a file into the report.
    assertThat(Disk.list(there.evaluationFolder().scratch().resolve("runs")))
        .filteredOn(run -> Disk.name(run).endsWith("-sweep"))
        .isNotEmpty()
        .allSatisfy(
            run ->
                assertThat(Disk.text(run.resolve("plan.json")))
                    .contains("driver.py")
                    .doesNotContain(there.report().toString()));
    SeamState before = atHome.selected().get(0);
    SeamState after = there.evaluation().selected().get(0);
    assertThat(after.contract()).isEqualTo(before.contract());
    assertThat(after.routes())
        .extracting(Route::patch)
        .containsExactlyInAnyOrderElementsOf(before.routes().stream().map(Route::patch).toList());
    List<String> oldRecords =
        Disk.list(sent.resolve("results")).stream()
            .map(Disk::name)
            .filter(name -> name.matches("(?!journal).*\\.jsonl"))
            .toList();
    assertThat(oldRecords).contains("census.jsonl", "b1-stage5.jsonl");
    assertThat(Disk.json(there.report().resolve("report.json")).findValuesAsText("file"))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(oldRecords.stream().map(name -> "results/" + name).toList());
  }

  @Test
  void anotherCommitAChangedDirectoryOrALinkIsRefusedAndNothingIsStored(@TempDir Path root)
      throws IOException {
    Sandbox other = new Sandbox(root).withCandidate().commit();
    Disk.copy(sent, other.report());
    String[] resume = {"resume", "warp-evaluation-report", "--repo", "sim"};
    assertThat(other.refusal("resume", "warp-evaluation-report")).contains("--repo");
    assertThat(other.refusal(resume)).contains("commit", "Fetch it");
    resume[3] = there.repo.toString();
    Path link = Files.createSymbolicLink(other.report().resolve("results/notes"), root);
    assertThat(other.refusal(resume)).contains("symbolic link");
    Files.delete(link);
    Path journal = other.report().resolve("results/journal.jsonl");
    Disk.write(journal, Disk.text(journal).replace("python run.py", "python ruin.py"));
    assertThat(other.refusal(resume)).containsAnyOf("does not validate", "damaged");
    assertThat(other.json("list").path("evaluations")).isEmpty();
  }
}
