package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.state.Event;
import warpeval.testing.Sandbox;

/** What a run finds in its copy, and what it can and cannot reach from there. */
@Tag("python")
class ScratchTest {
  private static final String SEAM = "def total(values):\n    return sum(values)\n";

  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root).file("lib.py", SEAM).withScriptedSweeps();
  }

  private void commit(String script) {
    box.file("run.py", "import lib, os, time\nlib.total([1.0])\ntime.sleep(0.2)\n" + script)
        .commit();
  }

  private JsonNode evaluate(String script, String... options) {
    commit(script);
    return box.evaluate(
        Sandbox.with(List.of("--seam", "lib.py::total", "--objective", "latency"), options));
  }

  @Test
  void largeIgnoredDataIsCopiedOnceAndAWriteToItReachesNeitherTheTargetNorTheNextRun() {
    box.file(".gitignore", "data/\n")
        .file("data/read.bin", "r".repeat(17 << 20))
        .file("data/spoiled.bin", "s".repeat(17 << 20));
    Path inodes = box.folder.resolve("inodes");
    box.environment.put("INODES", inodes.toString());
    JsonNode status =
        evaluate(
            """
            assert os.stat("data/read.bin").st_nlink == 2
            os.system('stat -c %i data/read.bin >> "$INODES"')
            assert open("data/spoiled.bin").read(1) == "s"
            open("data/spoiled.bin", "w").write("spoiled")
            """);
    assertThat(status.path("missing").asText())
        .as(status.path("message").asText())
        .isNotEqualTo("a runnable entry point");
    assertThat(Disk.text(inodes).lines())
        .hasSizeGreaterThan(2)
        .containsOnly(Disk.text(inodes).lines().findFirst().orElseThrow());
    assertThat(box.repo.resolve("data/spoiled.bin")).hasSize(17 << 20);
  }

  @Test
  void withoutAShieldAWriteThatReachesTheTargetStopsTheWorkAtOnce() {
    box.withoutShield();
    box.environment.put("RESULTS", box.repo.resolve("results.txt").toString());
    JsonNode status = evaluate("open(os.environ['RESULTS'], 'a').write('run')\n");
    assertThat(status.path("message").asText())
        .contains("INCOMPLETE", "results.txt changed in the target itself");
    assertThat(box.repo.resolve("results.txt")).hasContent("run");
    assertThat(box.markdown())
        .contains("changed in the target itself")
        .doesNotContain("results.txt");
  }

  @Test
  void writesThroughLinksAndToTheTargetsOwnPathChangeNoFileOfTheUsers() throws IOException {
    Path space = box.folder.resolve("project space");
    Disk.write(space.resolve("results/out.txt"), "precious");
    Disk.write(space.resolve("env/pyvenv.cfg"), "precious");
    box.file("runs/r1/out.txt", "precious");
    Files.createSymbolicLink(box.repo.resolve("results"), Path.of("../project space/results"));
    Files.createSymbolicLink(box.repo.resolve("latest"), Path.of("runs/r1"));
    Files.createSymbolicLink(box.repo.resolve("env"), space.resolve("env"));
    box.environment.put("TARGET", box.repo.toString());
    var before = Sandbox.stateOf(space);
    JsonNode status =
        evaluate(
            """
            own = [os.environ["TARGET"] + "/runs/r1/out.txt", "env/pyvenv.cfg"]
            shielded = any("/sim overlay " in line for line in open("/proc/self/mounts"))
            for name in ["results/out.txt", "latest/out.txt"] + own * shielded:
                assert open(name).read() == "precious"
                open(name, "w").write("spoiled")
                assert open(name).read() == "spoiled"
            """);
    assertThat(box.evaluation().census()).as(status.path("message").asText()).isPresent();
    assertThat(Sandbox.stateOf(space)).isEqualTo(before);
    assertThat(box.repo.resolve("runs/r1/out.txt")).hasContent("precious");
    assertThat(box.markdown()).contains("led to copies of what they name: `results`", "`env`");
    box.assertValid();
  }

  @Test
  void theBuildStepRunsOnceForAVariantAndEveryCopyHasWhatItMade() {
    Path builds = box.folder.resolve("builds");
    box.environment.put("BUILDS", builds.toString());
    JsonNode status =
        evaluate("import made\n", "--build", "echo 'X = 1' > made.py && echo built >> \"$BUILDS\"");
    assertThat(box.evaluation().census()).as(status.path("message").asText()).isPresent();
    assertThat(builds).hasContent("built");
    assertThat(box.repo.resolve("made.py")).doesNotExist();
  }

  @Test
  void aWorkloadThatReadsInputPrintsTooMuchAndLeavesAChildLeavesNothingBehind() {
    Path children = box.folder.resolve("children");
    box.environment.put("CHILDREN", children.toString());
    evaluate(
        """
        import sys
        assert sys.stdin.read() == ""
        os.system('sleep 600 & echo $! >> "$CHILDREN"')
        print("x" * (80 << 20), flush=True)
        time.sleep(1)
        raise SystemExit("the end")
        """);
    assertThat(box.markdown()).contains("the end");
    assertThat(box.jobs)
        .allSatisfy(job -> assertThat(job.log().toFile().length()).isLessThan(64 << 20));
    assertAllEnded(children);
  }

  @Test
  @Tag("heavy")
  void withoutAnInterpreterUvBuildsOneFromTheManifestAndTheReportFreezesIt() throws IOException {
    Path bin = Disk.folder(box.folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("uv"), Sandbox.PROJECT.resolve(".venv/bin/uv"));
    box.environment.put("PATH", bin + ":" + box.environment.get("PATH"));
    box.file("requirements.txt", "six==1.16.0\n");
    commit("import six\n");
    box.json("start", "sim", "--seam", "lib.py::total", "--workload", "python run.py");
    box.json("authorize", "--intent", "any");
    assertThat(box.jobs).anyMatch(job -> job.command().contains(bin.resolve("uv").toString()));
    assertThat(Disk.text(box.report().resolve("benchmarks/requirements.txt")))
        .contains("six==1.16.0", "numpy==");
  }

  @Test
  @Tag("heavy")
  void anExtraThatWasInstalledOnDemandComesBackAfterClean() {
    box.file(
        "pyproject.toml",
        "[project]\nname = 'lib'\nversion = '1'\n[project.optional-dependencies]\nold = ['six']\n");
    commit("import six\n");
    box.json("start", "sim", "--seam", "lib.py::total", "--workload", "python run.py");
    box.json(
        "authorize", "--intent", "any", "--objective", "latency", "--fact", "representative=no");
    box.json("clean");
    box.json("resume");
    assertThat(box.evaluation().last(Event.EnvironmentReady.class).orElseThrow().packages())
        .containsKey("six");
  }

  @Test
  void aDaemonThatLeavesItsSessionAndItsVariablesStillEndsWithTheRun() {
    Path children = box.folder.resolve("children");
    box.environment.put("CHILDREN", children.toString());
    evaluate(
        """
        ready, told = os.pipe()
        if os.fork() == 0:
            os.setsid()
            if os.fork() == 0:
                print(os.getpid(), file=open(os.environ["CHILDREN"], "a"), flush=True)
                os.execve("/bin/sleep", ["sleep", "600"], {})
            os._exit(0)
        os.close(told)
        os.read(ready, 1)
        raise SystemExit("the end")
        """);
    assertAllEnded(children);
  }

  @Test
  void aWorkloadThatFillsMemoryIsTheKernelsFirstChoiceAndItsEndIsExplained() {
    JsonNode status =
        evaluate(
            """
            assert open("/proc/self/oom_score_adj").read() == "1000\\n"
            os.kill(os.getpid(), 9)
            """);
    assertThat(status.path("message").asText()).contains("killed, most often for lack of memory");
    box.assertValid();
  }

  private static void assertAllEnded(Path ids) {
    assertThat(Disk.text(ids).lines())
        .isNotEmpty()
        .allSatisfy(
            id ->
                assertThat(
                        ProcessHandle.of(Long.parseLong(id))
                            .flatMap(child -> child.info().command()))
                    .isEmpty());
  }

  @Test
  void aWorkloadThatHangsIsEndedAtTheTimeLimit() {
    assertThat(evaluate("time.sleep(600)\n", "--timeout", "5s").path("message").asText())
        .contains("a runnable entry point", "ended by --timeout");
  }
}
