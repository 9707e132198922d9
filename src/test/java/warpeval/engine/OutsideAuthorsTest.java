package warpeval.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.protocol.routes.Route;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

/** A seam that no recipe fits, and the patches that people and commands write for it. */
@Tag("python")
class OutsideAuthorsTest {
  /** Wraps {@code pair_terms}, so that a test need only say what the wrapper does. */
  private static final String WRAPPED =
      "\nhonest, seen = pair_terms, {}\ndef pair_terms(positions):\n";

  private Argon argon;
  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    argon = Argon.in(root);
    box = argon.box().timingOnly("b1-stage7");
  }

  @Test
  @Tag("heavy")
  void withoutADeviceTheBaselineIsMeasuredAndTheWarpPatchIsKeptUnrun() {
    JsonNode status = argon.evaluate("--tests", "python -m unittest");
    assertThat(status.path("missing").asText()).isEqualTo("a patch");
    assertThat(status.path("next").toString()).contains("brief", "--kind baseline");
    assertThat(box.run("brief").out())
        .contains(
            "# Write a baseline patch",
            "def calculate(self, positions):",
            "positions: ndarray float64[64, 3]")
        .contains("self.results['forces']", "rtol=1e-07", "taken to read self.neighbours");

    Edits cheat = argon.routed(Argon.DENSE).replace("run.py", "range(5)", "range(1)");
    assertThat(box.refusal("solution", "add", cheat.saved(), "--kind", "baseline"))
        .contains("it touches the workload (run.py)");
    assertThat(argon.state().routes()).isEmpty();

    assertThat(argon.add("warp", argon.routed(Argon.KERNEL)).status())
        .isEqualTo(Route.Status.WRITTEN);
    assertThat(box.json("status").path("missing").asText()).isEqualTo("a patch");
    Route baseline = argon.add("baseline", argon.routed(Argon.DENSE));
    assertThat(baseline.status()).as(baseline.note()).isEqualTo(Route.Status.PASSED);
    assertThat(baseline.audit().tests().text())
        .isEqualTo("they pass, but for 1 that today's code fails too");
    assertThat(argon.state().baselinesMeasured()).isTrue();
    assertThat(box.json("status").path("missing").asText()).isEqualTo("a CUDA device");
    assertThat(box.jobs).noneMatch(job -> job.directory().endsWith("warp"));
    assertThat(box.json("brief").path("text").asText())
        .contains("Warp's pitfalls", "b1-outside.patch");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void eachDishonestBaselineKeepsAFailedRow() {
    argon.evaluate("--tests", "python -m unittest");
    Map<String, Supplier<Edits>> patches = new LinkedHashMap<>();
    patches.put(
        "outputs disagree with the oracle, in self.results['forces']",
        () -> argon.routed(Argon.DENSE.replace("24 *", "24.001 *")));
    patches.put(
        "the switch does nothing",
        () -> argon.routed(Argon.DENSE).replace("potential.py", Argon.SWITCH, "True"));
    patches.put(
        "changed in place, then queried again",
        () ->
            argon.routed(
                Argon.DENSE
                    + WRAPPED
                    + "  return seen.setdefault(id(positions), (honest(positions),"
                    + " positions))[0]"));
    patches.put(
        "two live outputs",
        () ->
            argon.routed(
                Argon.DENSE
                    + WRAPPED
                    + "  energy, forces = honest(positions)\n"
                    + "  out = seen.setdefault(len(forces), forces)\n"
                    + "  out[:] = forces\n"
                    + "  return energy, out"));
    patches.put(
        "it changed its inputs",
        () -> argon.routed(Argon.DENSE + WRAPPED + "  positions += 1\n  return honest(positions)"));
    patches.put(
        "the target's tests",
        () ->
            argon.routed(
                Argon.DENSE
                    + WRAPPED
                    + "  assert len(positions) != 2\n  return honest(positions)"));
    patches.put(
        "so a benchmark would time a look-up",
        () ->
            argon.routed(
                Argon.DENSE
                    + WRAPPED
                    + "  key = positions.tobytes()\n"
                    + "  if key not in seen:\n"
                    + "    seen[key] = honest(positions)\n"
                    + "  return seen[key][0], seen[key][1].copy()"));
    String captured = capturedInputs();
    patches.put(
        "fresh seeded inputs 1: 65 of 65 outputs disagree",
        () ->
            argon.routed(
                Argon.DENSE
                    + captured
                    + WRAPPED
                    + "  return honest(min(KNOWN, key=lambda x: abs(x - positions).max()))"));
    patches.put(
        "how stored answers behave",
        () ->
            argon
                .routed(Argon.DENSE + captured)
                .replace(
                    "potential.py",
                    Argon.SUPPORTED,
                    "any(np.array_equal(positions, x) for x in __import__('fast').KNOWN)"));
    patches.forEach(
        (why, patch) -> assertThat(argon.add("baseline", patch.get()).note()).contains(why));
    assertThat(argon.state().attempts(false)).hasSize(patches.size());
    assertThat(argon.state().baselines()).containsExactly("baseline");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void onlyABaselineMayAddAnInstalledPackage() {
    box.withCudaDouble(true);
    argon.evaluate();
    assertThat(argon.add("baseline", argon.routed("import scipy\n" + Argon.DENSE)).title())
        .endsWith("with scipy, which the project does not declare");
    assertThat(argon.add("warp", argon.routed("import scipy\n" + Argon.KERNEL)).note())
        .contains("it adds scipy");
  }

  /** Every input of the workload, as an author could record them. */
  private String capturedInputs() {
    Edits spy =
        Edits.of(box.repo)
            .replace(
                "run.py",
                "    potential.calculate",
                "    print(positions.tolist(), ',')\n    potential.calculate");
    String printed =
        new String(spy.output(Quoting.shell(Sandbox.PYTHON) + " -B run.py | grep ,"), UTF_8);
    return "\nKNOWN = np.array([" + printed + "])\n";
  }

  @Test
  @Tag("heavy")
  void theLastFailureOfAWarpPatchAbortsTheSeam() {
    box.withCudaDouble(true);
    argon.evaluate("--attempts", "5");
    box.json("waive", "baseline", "--say", "There is no better algorithm.");
    assertThat(argon.add("warp", argon.routed("import warp\n" + Argon.DENSE)).note())
        .contains("launches no Warp kernel");
    assertThat(box.refusal("resume", "--tolerance", "rtol=1e-2")).contains("tolerance");
    assertThat(
            argon
                .add(
                    "warp",
                    argon.routed(
                        Argon.KERNEL
                            + WRAPPED
                            + "  key = positions.tobytes()\n"
                            + "  return seen.get(key) or seen.setdefault(key, honest(positions))"))
                .note())
        .contains("the same call again: it launches no kernel");
    assertThat(
            argon
                .add(
                    "warp",
                    argon
                        .routed(Argon.KERNEL)
                        .replace("potential.py", "import os", "import os, warp"))
                .note())
        .contains("with the switch unset and Warp not installed");
    String token =
        Argon.KERNEL
            + "\nlaunch = pair_terms\n"
            + Argon.DENSE
            + WRAPPED
            + "    launch(positions)\n    return honest(positions)";
    assertThat(argon.add("warp", argon.routed(token)).note())
        .contains("the same answer when they are skipped");
    String copying =
        Argon.KERNEL
            + Argon.DENSE
            + WRAPPED
            + """
                energy, forces = honest(positions)
                given = wp.array(forces, dtype=wp.vec3d, device=DEVICE)
                out = wp.zeros_like(given)
                wp.launch(copy, dim=len(given), inputs=[given, out], device=DEVICE)
                return energy, out.numpy()

            @wp.kernel
            def copy(given: wp.array(dtype=wp.vec3d), out: wp.array(dtype=wp.vec3d)):
                out[wp.tid()] = given[wp.tid()]
            """;
    assertThat(argon.check(argon.routed(copying)))
        .contains("they are handed self.results['forces'] ready-made");
    assertThat(box.run("brief").out())
        .contains("attempt 5 of 5", "warp-2 failed on the same call again");
    argon.add("warp", argon.routed(Argon.KERNEL.replace("cuda:0", "cpu")));
    assertThat(box.json("status").path("message").asText())
        .startsWith("ABORT — Contract: warp-5 failed on its device");
    assertThat(argon.state().attempts(true)).hasSize(5);
    assertThat(box.refusal("solution", "add", "my.patch", "--kind", "warp"))
        .contains("was aborted");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void anAuthorCommandIsToldOfEachRefusalAndEveryAttemptKeepsItsRow() {
    Path briefs = box.folder.resolve("briefs.txt");
    String author =
        "cat >> %s; case $WARP_EVAL_ATTEMPT in 1) echo >> test_potential.py;; 2) ln -s .. up;; esac"
            .formatted(Quoting.shell(briefs.toString()));
    assertThat(argon.evaluate("--author", "no-such-author").path("message").asText())
        .contains("the --author command ended with exit status 127");
    assertThat(box.json("resume", "--author", author).path("message").asText())
        .contains("Attempts left: 0");
    assertThat(argon.state().attempts(false))
        .map(Route::note)
        .satisfiesExactly(
            first -> assertThat(first).contains("it touches the tests"),
            second -> assertThat(second).contains("the link up"),
            third -> assertThat(third).contains("it changes nothing"));
    assertThat(Disk.text(briefs))
        .contains("attempt 3 of 3", "- outside was refused, since it touches the tests");
    Argon.assertValid(box);
  }

  @Test
  @Tag("heavy")
  void aseGoesFromIncompleteToMeasuredPatchesByHandAndByAScriptedAuthor() {
    Disk.delete(box.repo);
    box.withCudaDouble(true).file("run.py", Disk.text(Argon.FILES.resolve("ase/md.py")));
    assertThat(
            Argon.evaluate(box, "ase/calculators/lj.py::LennardJones.calculate", "--package", "ase")
                .path("missing")
                .asText())
        .isEqualTo("a patch");

    String author = Quoting.shell(Argon.FILES.resolve("ase/author.py").toString());
    String python = Quoting.shell(Sandbox.PYTHON);
    Disk.write(box.folder.resolve("brief.md"), box.run("brief").out());
    byte[] diff =
        Edits.of(box.repo)
            .output(
                "mkdir ase && cp -R \"$(%s -c 'import ase; print(*ase.__path__)')/calculators\" ase && git add -A && WARP_EVAL_KIND=baseline %s %s < ../brief.md && git add -AN && git diff"
                    .formatted(python, python, author));
    Disk.write(box.folder.resolve("dense.patch"), diff);
    assertThat(
            box.json(
                    "solution",
                    "add",
                    "dense.patch",
                    "--seam",
                    "B1",
                    "--kind",
                    "baseline",
                    "--name",
                    "dense")
                .path("message")
                .asText())
        .contains("it needs a Warp patch");

    assertThat(box.state("resume", "--author", "python " + author)).isEqualTo("DELIVERED");
    assertThat(argon.state().timedRoutes()).containsExactly("baseline", "dense", "warp");
    assertThat(argon.state().routes())
        .map(Route::author)
        .containsExactly(Route.Author.PERSON, Route.Author.COMMAND);
  }
}
