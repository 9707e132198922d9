package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Programs;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Seams that no recipe fits, and what the compiler makes of them. */
@Tag("python")
class CompilerTest {
  private static final String STENCIL =
      """
      def diffuse(u, rate):
          u[1:-1, 1:-1] += rate * (
              u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1]
          )
      """;
  private static final String CALLER =
      """
      import numpy as np
      from heat import diffuse

      u = np.random.default_rng(0).uniform(size=(60, 50))
      for _ in range(4):
          diffuse(u, 0.2)
      print(u[7, 9])
      """;

  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root).file("run.py", CALLER);
  }

  private JsonNode evaluate(String source, String... options) {
    return Argon.evaluate(box.file("heat.py", source), "heat.py::diffuse", options);
  }

  private SeamState state() {
    return box.evaluation().selected().get(0);
  }

  @Test
  @Tag("heavy")
  void aStencilThatWritesInPlaceIsDeliveredWithNoCodeFromItsUser() {
    box.withCudaDouble(false).timingOnly("b1-stage7");
    JsonNode withoutDevice = evaluate(STENCIL);
    assertThat(withoutDevice.path("message").asText())
        .contains("The compiler lowered B1 (diffuse).", "missing a CUDA device")
        .doesNotContain("Also missing");
    assertThat(state().baselines()).anyMatch(name -> name.startsWith("fused-"));
    assertThat(box.markdown()).contains("compiled for CUDA, never run", "compiles to PTX");
    assertThat(box.jobs).noneMatch(job -> job.directory().endsWith("warp"));

    box.withCudaDouble(true);
    JsonNode delivered = box.json("resume");
    assertThat(delivered.path("state").asText())
        .as(delivered.path("message").asText())
        .isEqualTo("DELIVERED");
    Route warp = state().route("warp").orElseThrow();
    assertThat(warp.author()).isEqualTo(Route.Author.COMPILER);
    assertThat(box.markdown())
        .contains("`warp` fails it when " + warp.mutant())
        .doesNotContain("the route's algorithm");
    assertThat(box.report().resolve("benchmarks/warp_eval/lower")).doesNotExist();
    for (Path patch : Disk.list(box.report().resolve("solutions"))) {
      Programs.git(box.repo, "apply", "--check", patch.toString());
      // The checks have that package on their path, and the target's own runs do not.
      assertThat(Disk.text(patch)).doesNotContain("warp_eval");
    }
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void aModuleUnderNoGradIsLoweredAndTheReportSaysWhereGradientsGo() {
    box.file(
            "run.py",
            """
            import torch
            from heat import diffuse

            torch.manual_seed(0)
            u, rate = torch.rand(60, 50), torch.nn.Parameter(torch.tensor(0.2))
            with torch.no_grad():
                for _ in range(4):
                    diffuse(u, rate)
            print(u[7, 9].item())
            """)
        .withCudaDouble(true)
        .timingOnly("b1-stage7");
    JsonNode status = evaluate(STENCIL);

    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    assertThat(state().baselines()).contains("torch-compile");
    assertThat(state().route("warp").orElseThrow().author()).isEqualTo(Route.Author.COMPILER);
    assertThat(box.markdown()).contains("A call that needs gradients goes to today's code");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void whereRoundingMakesValuesJumpTheFaultIsPutInAllOfThem() {
    box.withScriptedSweeps();
    evaluate(
        """
        def diffuse(u, rate):
            for _ in range(36):
                u[...] = (3.8 + rate / 2) * u * (1 - u)
            u[:2] = (u[:2] * 1e12) % 1
        """);

    Route route = state().route(state().baselines().get(1)).orElseThrow();
    assertThat(route.status()).as(route.note()).isEqualTo(Route.Status.PASSED);
    assertThat(route.mutant()).startsWith("every value");
  }

  @Test
  @Tag("heavy")
  void theUsualPaceLeavesAPatchItsCheckAtAnotherSize() {
    box.file("heat.py", STENCIL).evaluateWithNoBudget("heat.py::diffuse");

    assertThat(state().sweep().orElseThrow().sizes().get(0).of(state().baselines().get(1)))
        .anyMatch(point -> point.size() < 50 && point.measurement() != null && !point.unchecked());
  }

  @Test
  void aRefusalGivesItsLineAndReasonEverywhereAndAnAuthorIsAsked() {
    JsonNode status = evaluate(Projects.uncompilable("import numpy as np\n\n" + STENCIL));
    assertThat(status.path("missing").asText()).isEqualTo("a patch");
    assertThat(status.path("next").toString()).contains("--kind baseline");

    JsonNode refusal =
        Disk.json(box.report().resolve("report.json")).at("/seams/0/compiler/refusal");
    assertThat(refusal.path("path").asText() + ":" + refusal.path("line")).isEqualTo("heat.py:3");
    String reason = refusal.path("reason").asText();
    assertThat(reason).contains("decorator");
    assertThat(status.path("message").asText()).contains("at heat.py:3: " + reason);
    assertThat(box.run("brief").out()).contains("at heat.py:3: " + reason);
    assertThat(box.markdown()).contains("it refuses the seam at `heat.py:3`");
    assertThat(Disk.text(box.report().resolve("warp-evaluation-report.html")))
        .contains("it refuses the seam at", "heat.py:3");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void callsThatCannotBeSavedAreRefusedAtTheLineOfTheirParameters() {
    box.file(
        "run.py", "import threading\n" + CALLER.replace("(u, 0.2)", "(u, 0.2, threading.Lock())"));
    JsonNode status =
        evaluate("import numpy as np\n\n" + STENCIL.replace("rate):", "rate, lock):"));

    assertThat(status.path("message").asText())
        .contains("the calls of heat.py:3 do not replay", "the argument `lock` cannot be saved");
  }

  @Test
  void afterACompiledRouteHasFailedAnAuthorIsAskedForABaselineFirst() {
    box.scripted()
        .withGpu()
        .getsWrongResultsFrom("warp")
        .calls("heat.py::diffuse", 4, 1)
        .compiled();

    JsonNode status = evaluate(STENCIL);
    assertThat(status.path("message").asText())
        .contains("the compiler's route warp failed on", "it needs a baseline patch first");
    assertThat(status.path("next").toString()).contains("--kind baseline");

    JsonNode waived = box.json("waive", "baseline", "--say", "No better algorithm is known.");
    assertThat(box.json("resume").path("next").toString())
        .as(waived.toString())
        .contains("--kind warp");
    assertThat(box.run("brief").out()).contains("# Write a Warp patch", "b1-warp.patch");
    Argon.assertValid(box);
  }
}
