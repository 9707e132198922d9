package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.measure.process.LocalRunner;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Promise;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Edits;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** Stage 4's oracles and tolerances, and the routes of stage 5 that need no recipe. */
@Tag("python")
class ContractTest {
  private static final String CALLER =
      """
      import numpy as np
      from lib import seam
      for seed in range(2):
          seam(np.random.default_rng(seed).uniform(size=(200, 3)), 0.2)
      """;
  private static final String PAIRS =
      Projects.uncompilable(Sandbox.ALL_PAIRS.replace("close_pairs", "seam"));

  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root).file("run.py", CALLER).withScriptedSweeps();
  }

  private JsonNode evaluate(String source, String... options) {
    return Argon.evaluate(box.file("lib.py", source), "lib.py::seam", options);
  }

  private SeamState state() {
    return box.evaluation().selected().get(0);
  }

  private Contract contract() {
    return state().contract().orElseThrow();
  }

  private Route route(String name) {
    return state().route(name).orElseThrow();
  }

  private static String message(JsonNode status) {
    return status.path("message").asText();
  }

  @Test
  @Tag("heavy")
  void rule2AWrongIncumbentIsComparedOnlyOnceAnOracleExistsAndThenItsOutputsAreCorrected() {
    box.file("exact.py", PAIRS);
    assertThat(evaluate(PAIRS.replace("k=1))", "k=1))[1:]")).path("missing").asText())
        .isEqualTo("an oracle");
    assertThat(state().routes()).isEmpty();

    box.json("resume", "--oracle", "exact.py::seam");
    assertThat(contract().incumbent().wrong()).isPositive();
    assertThat(route("cell-list").status()).isEqualTo(Route.Status.PASSED);
    assertThat(route("cell-list").audit().corrected())
        .isGreaterThanOrEqualTo(contract().incumbent().wrong());
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void aSeamThatIsChaoticThroughoutHasNoOracle() {
    String logistic =
        "def step(x):\n"
            + "  return 3.9 * x * (1 - x)\n"
            + "def seam(x, r):\n"
            + "  y = x.copy()\n"
            + "  for _ in range(300):\n"
            + "    y[:, :] = step(y)\n"
            + "  return y\n";
    assertThat(message(evaluate(logistic))).contains("so much that wrong ones would pass");
  }

  @Test
  @Tag("heavy")
  void anOracleOrAToleranceCanBeStatedUntilAWarpOutputExists() {
    box.file(
        "exact.py",
        "def total(x, r):\n  return (x**3).sum(0) * r\ndef other(x, r):\n  return x[0]\n");
    evaluate(
        Projects.uncompilable(
            "import numpy as np\ndef seam(x, r):\n  return (x**3).sum(0) * r / (len(x) and 1)\n"));
    assertThat(contract().reference()).isEqualTo(Contract.Reference.INCUMBENT);
    assertThat(contract().item(Promise.VALUES).basis()).isEqualTo(Contract.Basis.ASSUMED);

    assertThat(message(box.json("resume", "--oracle", "exact.py::absent")))
        .contains("no such function");
    assertThat(message(box.json("resume", "--oracle", "exact.py::other")))
        .contains("agree on none of 6 outputs");
    assertThat(
            message(box.json("resume", "--oracle", "exact.py::total", "--tolerance", "rtol=0.5")))
        .contains("would prove nothing");
    assertThat(box.json("resume", "--tolerance", "rtol=1e-3").path("missing").asText())
        .isEqualTo("a patch");
    assertThat(contract().item(Promise.VALUES).basis()).isEqualTo(Contract.Basis.STATED);
    assertThat(contract().incumbent().wrong()).isZero();
    assertThat(contract().incumbent().defects()).containsExactly("empty");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void aSeamWhoseCallsCannotBeSavedIsCheckedInsideTheWorkload(@TempDir Path root) {
    Argon argon = Argon.in(root);
    Sandbox own = argon.box();
    Path file = own.repo.resolve("potential.py");
    own.file(
        "potential.py",
        Disk.text(file)
            .replace(
                "self.results = {}", "self.results, self.feed = {}, (step for step in range(99))")
            .replace(
                "        energy, forces = 0.0,",
                "        next(self.feed)\n        energy, forces = 0.0,"));
    argon.evaluate();
    assertThat(argon.state().capture()).isEmpty();
    assertThat(argon.add("baseline", argon.routed(Argon.DENSE.replace("24 *", "25 *"))).note())
        .contains("disagree with the oracle");
    Route honest = argon.add("baseline", argon.routed(Argon.DENSE));
    assertThat(honest.status()).as(honest.note()).isEqualTo(Route.Status.PASSED);
  }

  @ParameterizedTest
  @Tag("heavy")
  @ValueSource(
      strings = {
        "def seam(x, r):\n"
            + "  return len(max(KDTree(x).query_ball_point(\n"
            + "    x, (r),\n"
            + "  ), key=len, default=[]))",
        "def seam(x, r, workers=1):\n  return KDTree(x).query(x, k=2, workers=workers)[0].std() * r"
      })
  void switchedOffParallelismIsARoute(String seam) {
    box.runner = new LocalRunner();
    evaluate("from scipy.spatial import KDTree\n" + seam + "\n");
    assertThat(route("threads").status())
        .as(route("threads").note())
        .isEqualTo(Route.Status.PASSED);
    assertThat(state().baselinesMeasured()).isTrue();
    Argon.assertValid(box);
  }

  @ParameterizedTest
  @Tag("heavy")
  @CsvSource({
    "numba, numba, np.asarray",
    "jax-jit, jax.numpy, jax.numpy.asarray",
    "torch-compile, torch, torch.asarray"
  })
  void theFrameworksCompilerIsARoute(String route, String module, String convert) {
    box.file("requirements.txt", "numba\n")
        .file(
            "run.py",
            "import "
                + module
                + "\n"
                + CALLER.replace("seam(np", "seam(" + convert + "(np").replace("3)), ", "3))), "));
    evaluate("def seam(x, r):\n  return x * x * r\n");
    assertThat(route(route).status()).as(route(route).note()).isEqualTo(Route.Status.PASSED);
    assertThat(box.markdown().contains(", which the project does not declare"))
        .isEqualTo(!module.equals("numba"));
  }

  @Test
  @Tag("heavy")
  void gradientsAreComparedWhereACapturedTensorRequiresThem() {
    box.file(
            "run.py",
            "import torch, lib\n"
                + "lib.seam(torch.linspace(1, 2, 9, requires_grad=True)).sum().backward()\n")
        .file("lib.py", "def seam(x):\n  return x * x\n")
        .commit();
    box.start("--seam", "lib.py::seam", "--fact", "representative=no");
    box.json("waive", "torch-compile", "--say", "It is slow to start.");
    box.json("authorize");
    assertThat(route("torch-compile").status()).isEqualTo(Route.Status.WAIVED);
    assertThat(contract().item(Promise.GRADIENTS).basis()).isEqualTo(Contract.Basis.OBSERVED);

    Edits detached =
        Edits.of(box.repo)
            .replace(
                "lib.py",
                "  return",
                "  if 'F' in __import__('os').environ:\n    return x * x.detach()\n  return");
    box.json("solution", "add", detached.saved(), "--kind", "baseline", "--enable", "F=1");
    assertThat(route("outside").note()).contains("in the gradient of x");
  }
}
