package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Event;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** The commands, up to the point where Python would run. */
class CommandsTest {
  private Sandbox box;

  @BeforeEach
  void target(@TempDir Path root) {
    box = new Sandbox(root).withCandidate();
    box.runner =
        (authorization, job) -> {
          Disk.write(job.log(), "nothing runs in this test\n");
          return 1;
        };
  }

  private JsonNode follow(JsonNode status) {
    String next = status.at("/next/0").asText();
    assertThat(status.path("message").asText()).contains(next);
    return box.json(next.replaceFirst("^warp-eval ", "").split(" ", -1));
  }

  @Test
  void theCheckpointFitsAScreenAndItsNextCommandWorks() {
    JsonNode status = box.json("start", "sim");
    assertThat(status.path("message").asText().lines()).hasSizeLessThan(30);
    assertThat(status.path("message").asText())
        .contains(
            "contacts.py:4 close_pairs",
            "Contract of close_pairs",
            "no NVIDIA driver",
            "warp-lang<=");
    assertThat(status.at("/seams/0").toString())
        .startsWith("{\"path\":\"contacts.py\",\"symbol\":\"close_pairs\",\"line\":4,");
    assertThat(status.at("/seams/0/class").asText()).isEqualTo("1");

    JsonNode stalled = follow(status);
    assertThat(stalled.path("missing").asText()).isEqualTo("a representative workload");
    assertThat(stalled.path("report").asText()).isEqualTo(box.report().toString());
    assertThat(box.json("validate", "warp-evaluation-report").path("valid").asBoolean()).isTrue();
    assertThat(box.jobs).isEmpty();
  }

  @Test
  void decliningIsNoAbortAndCanBeTakenBack() {
    box.json("start", "sim", "--intent", "any");
    JsonNode declined = box.json("authorize", "--decline", "--say", "not now");
    assertThat(declined.path("state").asText()).isEqualTo("DECLINED");
    assertThat(box.state("resume")).isEqualTo("DECLINED");
    assertThat(box.report()).doesNotExist();
    assertThat(follow(declined).path("state").asText()).isEqualTo("INCOMPLETE");
  }

  @ParameterizedTest
  @CsvSource({
    "A, forbids-optional-cuda",
    "B, tiny-calls round-trip fixed-boundary",
    "C, dense-algebra",
    "D, cuda-confirmed cuda-maintained cuda-meets-contract cuda-near-limit",
    "E, forbids-runtime-compilation"
  })
  void aGateFiresOnAllOfItsFactsAndACorrectionReopensIt(String gate, String keys) {
    List<String> facts =
        Stream.of(keys.split(" ", -1)).map(key -> "--fact=" + key + "=yes").toList();
    JsonNode status =
        box.json(Stream.concat(Stream.of("start", "sim"), facts.stream()).toArray(String[]::new));
    assertThat(status.path("gate").asText()).isEqualTo(gate);
    assertThat(status.path("message").asText())
        .matches("ABORT — Gate " + gate + ": --fact [^;]+; [^;\n]+\\.");
    assertThat(box.report()).doesNotExist();
    for (String fact : facts) {
      assertThat(box.state("resume", fact.replace("=yes", "=no"))).isEqualTo("AWAITING_INTENT");
      assertThat(box.state("resume", fact)).isEqualTo("ABORT");
    }
  }

  @Test
  void aGateRemovesOneSeamAndReopeningItNeedsFreshApproval() {
    box.file("other.py", Sandbox.ALL_PAIRS);
    JsonNode status =
        box.json("start", "sim", "--intent", "any", "--fact", "dense-algebra@other.py=yes");
    assertThat(status.path("seams").findValuesAsText("status"))
        .containsExactlyInAnyOrder("hypothesis", "screened out");
    assertThat(box.state("authorize")).isEqualTo("INCOMPLETE");
    assertThat(box.state("resume", "--fact", "dense-algebra@other.py=no"))
        .isEqualTo("AWAITING_AUTHORIZATION");
  }

  @Test
  void aCommandFromAConfigFileNeedsApprovalAndATypedOneApprovesItself() {
    box.json("start", "sim", "--intent", "any");
    Disk.write(box.folder.resolve("warp-eval.toml"), "workload = 'python first.py'");
    assertThat(box.json("authorize").path("message").asText())
        .contains("AWAITING AUTHORIZATION", "python first.py");
    assertThat(box.jobs).isEmpty();
    assertThat(box.state("authorize")).isEqualTo("INCOMPLETE");

    box.jobs.clear();
    Disk.write(box.folder.resolve("warp-eval.toml"), "workload = 'python second.py'");
    JsonNode paused = box.json("resume");
    assertThat(paused.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(box.state("resume")).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(box.jobs).isEmpty();
    follow(paused);
    box.json("resume", "--workload", "python typed.py");
    assertThat(box.evaluation().all(Event.Approved.class))
        .extracting(each -> each.scope().plan().get(Plan.Part.WORKLOAD).orElse(null))
        .containsExactly("python first.py", "python second.py", "python typed.py");
  }

  @Test
  void anApprovalIsBoundToThePreviewedCode() {
    box.json("start", "sim", "--intent", "any");
    box.file("contacts.py", Sandbox.ALL_PAIRS + "print('new')\n");
    assertThat(box.refusal("authorize")).contains("contacts.py has changed since `start`");
    box.withCandidate().file("notes.py", "# a new file is like an untracked one\n");
    assertThat(box.state("authorize")).isEqualTo("INCOMPLETE");
  }

  @Test
  void laterCommitsDoNotMoveAnEvaluation() {
    String commit = box.commit().json("start", "sim", "--intent", "any").path("commit").asText();
    box.file("contacts.py", "").commit();
    assertThat(box.json("authorize").path("commit").asText()).isEqualTo(commit);
    assertThat(box.evaluation().authorization().orElseThrow().scope().commit()).isEqualTo(commit);
  }

  @Test
  void badInputGetsOneMessageAndLeavesNothingBehind() {
    assertThat(box.refusal("start", "nowhere")).contains("does not exist");
    assertThat(box.refusal("start", "sim/contacts.py")).contains("--seam");
    Programs.git(Disk.folder(box.folder.resolve("empty")), "init", "-q");
    assertThat(box.refusal("start", "empty")).contains("is empty");
    assertThat(box.refusal("start", "sim", "--seam", "contacts.py::close_pair"))
        .contains("close_pairs");
    assertThat(box.refusal("start", "sim", "--fact", "gpu=yes")).contains("cpu-only");
    assertThat(box.refusal("start", "sim", "--python", "no/python")).contains("not an executable");
    assertThat(box.refusal("start", "sim", "--rev", "v9")).contains("names no commit");
    assertThat(box.refusal("start", "sim", "--out", "sim")).contains("never overwrites");
    assertThat(box.refusal("start", "sim", "--windows", "3")).contains("start --help");
    assertThat(box.refusal("authorize")).contains("Run `start REPO` first");
    assertThat(box.refusal("status", "--id", "sim-0000")).contains("`list`");
    assertThat(box.json("list").path("evaluations")).isEmpty();
    assertThat(box.run("authorize", "--json").json().path("status").asInt()).isEqualTo(2);
  }

  @Test
  void anExistingReportIsNeitherOverwrittenNorScreened() {
    Disk.write(box.repo.resolve("old/warp-evaluation-report.md"), "");
    box.file("old/benchmarks/x.py", Sandbox.ALL_PAIRS);
    Disk.write(box.report().resolve("mine.txt"), "keep");
    assertThat(box.json("start", "sim", "--intent", "any").path("seams")).hasSize(1);
    assertThat(box.json("authorize").path("report").asText()).endsWith("warp-evaluation-report-2");
    assertThat(Disk.list(box.report())).hasSize(1);
  }

  @Test
  void laterCommandsTakeTheLastEvaluationOrAnId() {
    String first = box.json("start", "sim").path("id").asText();
    box.json("start", "sim", "--intent", "no");
    assertThat(box.run("status", "--exit-code").exit()).isEqualTo(10);
    assertThat(box.run("status", "--exit-code", "--id", first).exit()).isEqualTo(12);
    assertThat(box.json("list").findValuesAsText("state"))
        .containsExactly("AWAITING_INTENT", "ABORT");
  }

  @Test
  void atATerminalTheQuestionsArePrompts() {
    box.keyboard = "what\noptional\nno\n";
    assertThat(box.run("start", "sim").out())
        .contains("Intent?", "Approve this scope?", "DECLINED");
    box.keyboard = "\n";
    assertThat(box.run("start", "sim", "--intent", "any", "--exit-code").exit()).isEqualTo(13);
  }

  @Test
  void codeWithNoPatternIsNoCandidateUnlessItIsNamed() {
    box.file("contacts.py", "import scipy\n\ndef greet(name):\n    return scipy.__name__ + name\n");
    assertThat(box.run("start", "sim").out())
        .startsWith("NO CANDIDATE")
        .contains("--package", "scipy");
    assertThat(box.state("start", "sim", "--seam", "contacts.py::greet"))
        .isEqualTo("AWAITING_INTENT");
  }

  @Test
  void anInstalledPackageIsReadUnderItsInterpreter() {
    box.file("contacts.py", "import geometry\n");
    Path python = box.folder.resolve("env/bin/python");
    Disk.write(python, "");
    assertThat(python.toFile().setExecutable(true)).isTrue();
    Path site = box.folder.resolve("env/lib/python3.12/site-packages");
    Disk.write(site.resolve("geometry/pairs.py"), Sandbox.ALL_PAIRS);
    Disk.write(
        site.resolve("fast_geometry-1.0.dist-info/RECORD"), "geometry/pairs.py,sha256=x,1\n");
    for (String name : List.of("geometry", "Fast-Geometry")) {
      assertThat(
              box.json("start", "sim", "--package", name, "--python", "env/bin/python")
                  .at("/seams/0/path")
                  .asText())
          .isEqualTo("geometry/pairs.py");
    }
    assertThat(box.refusal("start", "sim", "--package", "absent", "--python", "env/bin/python"))
        .contains("not installed");
  }

  @Test
  void textFromTheTargetStaysText() {
    box.file(
        "a|b`<script>.py",
        Sandbox.ALL_PAIRS.replace("None, :, :]", "None, :, :]  # \u001b[2J <!-- `x` | y"));
    String checkpoint =
        box.run("start", "sim", "--intent", "any", "--workload", "echo '<b>|`\n# heading'").out();
    assertThat(checkpoint).doesNotContain("\u001b").doesNotContain("\n# heading");
    box.json("authorize", "--say", "<!-- [x](y) \u001b]0;title -->");
    String html =
        HtmlRenderer.builder().build().render(Parser.builder().build().parse(box.markdown()));
    assertThat(html).doesNotContain("<script>", "<b>", "<!--", "<a ", "\u001b", "<h1>heading");
    assertThat(box.run("validate", "warp-evaluation-report").exit()).isZero();
  }

  @Test
  void theDemoPausesLikeAnyOtherAndTheDoctorNamesEachFix() {
    assertThat(box.json("demo").path("message").asText())
        .contains("AWAITING INTENT", "python drop.py");
    box.environment.put("PATH", "");
    JsonNode python = box.json("doctor").at("/checks/1");
    assertThat(python.path("ok").asBoolean()).isFalse();
    assertThat(python.path("fix").asText()).contains("Install Python");
  }
}
