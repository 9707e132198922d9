package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Edits;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** A patch passes only if the program still gives the same answers. */
@Tag("python")
class WholeRunTest {
  private static final String HEAT =
      """
      import os, time
      import numpy as np

      def main():
          started, u = time.time(), np.random.default_rng().random((60, 60))
          for step in range(50):
              assert time.time() - started < 20
              u += 0.1 * (np.roll(u, 1, 0) + np.roll(u, -1, 1) - 2 * u)
          np.save("u.npy", u)
          print(os.environ["CUSTOMER"], u.std(), f"in {time.time() - started:.0f} s")
          print("at line", __import__("sys")._getframe().f_lineno)
          return 0
      """;
  private static final String ON = "os.environ.get('FAST')";

  private static Sandbox with(Path root, String library, String workload) {
    var box = new Sandbox(root).withScriptedSweeps();
    box.environment.put("CUSTOMER", "CANARY-customer");
    return box.file("lib.py", Projects.uncompilable(library)).file("run.py", workload);
  }

  private static JsonNode evaluate(Sandbox box, String symbol) {
    return box.commit().evaluate("--seam", "lib.py::" + symbol, "--fact", "representative=no");
  }

  /** The function gets a line that runs only under the switch, before the given one. */
  private static String inserting(Sandbox box, String before, String statement) {
    String indent = before.replaceFirst("\\S.*", "");
    return Edits.of(box.repo)
        .replace(
            "lib.py", before, "%sif %s:\n%1$s    %s\n%s".formatted(indent, ON, statement, before))
        .saved();
  }

  private static Sandbox.Result check(Sandbox box, String patch) {
    return box.run("solution", "check", patch, "--enable", "FAST=1");
  }

  @Test
  @Tag("heavy")
  void aMainThatReturnsZeroIsJudgedByWhatItPrintsAndWrites(@TempDir Path root) {
    Sandbox box = with(root, HEAT, "import lib\nlib.main()\n");
    assertThat(evaluate(box, "main").path("missing").asText()).isEqualTo("a patch");

    Map<String, String> report = Sandbox.stateOf(box.report());
    Sandbox.Result transposed = check(box, inserting(box, "    np.save(", "u = u.T"));
    assertThat(transposed.exit()).isEqualTo(1);
    assertThat(transposed.out()).contains("FAILED", "the file `u.npy` differs in 60 of 60 rows");
    assertThat(Sandbox.stateOf(box.report())).isEqualTo(report);
    assertThat(box.json("brief").path("attempt").asInt()).isEqualTo(1);

    String skipping = inserting(box, "        u += 0.1", "if step % 10: continue");
    box.json("solution", "add", skipping, "--enable", "FAST=1");
    assertThat(box.json("status").path("message").asText())
        .contains("the whole workload: what it prints has `CANARY-customer 0.");

    String slower = inserting(box, "    np.save(", "u = u * 3 / 3; time.sleep(1)");
    assertThat(box.json("solution", "add", slower, "--enable", "FAST=1").path("message").asText())
        .contains(
            "each patch that passed was checked in the exit status, printed numbers, written files,"
                + " and not in other printed numbers that vary from run to run");
    assertThat(box.evaluation().selected().get(0).attempts(false))
        .map(Route::status)
        .containsExactly(Route.Status.FAILED, Route.Status.PASSED);
    assertThat(PrivacyTest.filesWith("CANARY", box.report())).isEmpty();
    box.assertValid();
  }

  @Test
  @Tag("heavy")
  void aFileOutsideTheProjectIsComparedAndNoWrongPatchOverwritesIt(@TempDir Path root) {
    Path result = Disk.folder(root.resolve("results")).resolve("sum.txt");
    Sandbox box =
        with(
            root,
            "import os\n"
                + "import numpy as np\n\n"
                + "def main():\n"
                + "    total = np.arange(10).sum()\n"
                + "    np.savetxt(os.environ['OUT'], [total], '%d')\n",
            "import lib\nlib.main()\n");
    box.environment.put("OUT", result.toString());
    evaluate(box, "main");
    assertThat(check(box, inserting(box, "    np.savetxt", "total += 1")).out())
        .contains("has `46` for `45`");
    assumeTrue(box.evaluation().last(Event.Isolated.class).orElseThrow().shielded());
    check(
        box,
        inserting(
            box,
            "    np.savetxt",
            "total += 1; os._exit(np.savetxt(os.environ['OUT'], [0]) or 1)"));
    assertThat(result).hasContent("45");
  }

  @Test
  @Tag("heavy")
  void theKernelsOfAMainMustShowInTheRun(@TempDir Path root) {
    Sandbox box = with(root, HEAT, "import lib\nlib.main()\n").withCudaDouble(true);
    box.file(
            "kernels.py",
            """
            def halved(u):
                import warp as wp
                from halving import halve

                on_device = wp.array(u.ravel(), device="cuda:0")
                wp.launch(halve, u.size, [on_device], device="cuda:0")
                return on_device.numpy().reshape(u.shape)
            """)
        .file(
            "halving.py",
            "import warp as wp\n"
                + "@wp.kernel\n"
                + "def halve(x: wp.array(dtype=wp.float64)):\n"
                + "    x[wp.tid()] *= wp.float64(0.5)\n");
    evaluate(box, "main");
    for (String use : List.of("u = 2 * ", "")) {
      String patch =
          inserting(box, "    np.save(", "import warp, kernels; " + use + "kernels.halved(u)");
      assertThat(check(box, patch).out())
          .contains(use.isEmpty() ? "the run gives the same when they are skipped" : "PASSED —");
    }
  }

  @Test
  void aContractThatObservesNothingIsRefused(@TempDir Path root) {
    String silent = HEAT.replaceAll(" +(np.save|print).*\n", "");
    Sandbox box = with(root, silent, "import lib\nprint('running 50 steps')\nlib.main()\n");
    assertThat(evaluate(box, "main").path("message").asText())
        .contains("missing an oracle", "there is nothing to compare");
  }

  @Test
  @Tag("heavy")
  void aProgramThatChecksItsOwnRoundingStillLetsASoundPatchPass(@TempDir Path root) {
    Sandbox box =
        with(
            root,
            "import os\n"
                + "import numpy as np\n\n"
                + "def smooth(x):\n"
                + "    return (x + np.roll(x, 1) + np.roll(x, -1)) / 3\n",
            """
            import math, numpy as np, lib
            x = np.random.default_rng(0).random(1000)
            error = math.fsum([*lib.smooth(x), *-x])
            assert abs(error) < 1e-11
            print(f"lost {error:.1e}")
            """);
    evaluate(box, "smooth");
    String sound =
        inserting(box, "    return (x", "return sum(np.roll(x, n) / 3 for n in (1, 0, -1))");
    assertThat(check(box, sound).out()).startsWith("PASSED —");
  }

  @Test
  @Tag("heavy")
  void aChaoticRunIsCheckedInCallsSpreadOverIt(@TempDir Path root) {
    Sandbox box =
        with(
            root,
            """
            import os, itertools
            import numpy as np

            def grow(x):
                return 3.9 * x * (1 - x)
            """,
            """
            import numpy as np, lib
            x = np.random.default_rng(0).random(50)
            for _ in range(400):
                x = lib.grow(x)
            print(x.mean(), (x > 0.5).sum())
            """);
    evaluate(box, "grow");
    String line = "    return 3.9";
    assertThat(check(box, inserting(box, line, "return 3.9 * (x - x * x)")).out())
        .startsWith("PASSED —");
    String late =
        "return (3.9 - 1e-3 * (next(vars(np).setdefault('n', itertools.count())) > 300)) * (x - x *"
            + " x)";
    assertThat(check(box, inserting(box, line, late)).out())
        .contains("call 400 disagrees with the oracle on the same inputs");
  }

  @Test
  @Tag("heavy")
  void aSortIsKeptUnlessTheUserSaysOtherwiseAndThenTheRunStillShowsIt(@TempDir Path root) {
    Sandbox box =
        with(
            root,
            Sandbox.ALL_PAIRS.replace("return np", "pairs = np")
                + "    return pairs[np.argsort(positions[pairs[:, 0], 2], kind='stable')]\n",
            """
            import numpy as np, lib
            for step in range(3):
                taken = set()
                for pair in lib.close_pairs(np.random.default_rng(step).random((300, 3)), 0.15).tolist():
                    taken |= set(pair) if taken.isdisjoint(pair) else set()
                print(sum(taken), "merged")
            """);
    JsonNode status = evaluate(box, "close_pairs");
    assertThat(status.path("message").asText()).contains("gives other values, order or ties");
    assertThat(status.path("next").get(0).asText()).endsWith("--oracle recipe");
    assertThat(box.evaluation().selected().get(0).routes()).isEmpty();

    box.json("resume", "--oracle", "recipe");
    SeamState seam = box.evaluation().selected().get(0);
    assertThat(seam.route("cell-list").orElseThrow().note())
        .contains("failed on the whole workload: what it prints has");
    box.assertValid();
  }
}
