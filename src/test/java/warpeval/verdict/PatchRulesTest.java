package warpeval.verdict;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.repo.patches.PatchChanges;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Sandbox;

class PatchRulesTest {
  private static final String SEAM = "sim/forces.py";
  private static final String SOURCE =
      "N = 9\ndef pull(x):\n    return x\n\n\n\n\nprint(pull(N))\n";
  private static final String ROUTED = SOURCE.replace("return x", "return warp(x) if ON else x");
  private static final String MANIFEST = "[project]\ndependencies = []\n";

  @TempDir static Path root;
  private static Snapshot base;

  @BeforeAll
  static void target() {
    var box =
        new Sandbox(root)
            .file(SEAM, SOURCE)
            .file("pyproject.toml", MANIFEST)
            .file("setup.cfg", "[tool:pytest]\naddopts = -q\n")
            .file("go.sh", "cd tools && python drive.py\n");
    Stream.of(
            "sim/__main__.py",
            "sim/util.py",
            "tools/drive.py",
            "judge.py",
            "exact.py",
            "tests/helpers.py",
            "scene.json")
        .forEach(path -> box.file(path, "1\n"));
    base = Snapshots.open(box.repo, null, false);
  }

  private static void check(String workload, boolean onWarp, Map<String, String> files) {
    Map<String, byte[]> bytes = new TreeMap<>(Map.of(SEAM, ROUTED.getBytes(UTF_8)));
    files.forEach((path, text) -> bytes.put(path, text.getBytes(UTF_8)));
    var plan =
        new Plan(
            Map.of(
                Plan.Part.WORKLOAD,
                workload,
                Plan.Part.CHECK,
                "python ./judge.py",
                Plan.Part.ORACLE,
                "exact.py::pull"));
    new PatchRules(
            new Seam(SEAM, "pull", 2, null),
            new Definition(2, 2, 3, List.of("x")),
            plan,
            onWarp,
            true)
        .check(new PatchChanges(base, bytes));
  }

  @ParameterizedTest
  @CsvSource({
    "python -m sim, sim/__main__.py, the workload",
    "python '$REPO/tools/drive.py' --fast, tools/drive.py, the workload",
    "sh go.sh, tools/drive.py, the workload",
    "sh go.sh, judge.py, the check",
    "sh go.sh, exact.py, the oracle",
    "sh go.sh, tests/helpers.py, the tests",
    "sh go.sh, sim/conftest.py, the tests",
    "sh go.sh, scene.json, the workload's data",
    "sh go.sh, sitecustomize.py, the harness",
    "sh go.sh, measure.py, the harness",
    "sh go.sh, warp.py, the harness",
    "sh go.sh, warp_eval/operations/audit.py, the harness"
  })
  void whatJudgesAPatchCannotBeTouched(String workload, String path, String what) {
    assertThatThrownBy(() -> check(workload, true, Map.of(path, "2\n")))
        .hasMessageContaining(what + " (" + path);
  }

  @Test
  void aScriptThatHoldsTheSeamCanChangeOnlyThere() {
    String workload = "python sim/forces.py";
    check(
        workload,
        true,
        Map.of(SEAM, "import os\n" + ROUTED, "sim/util.py", "2\n", "sim/warp.py", ""));
    for (String cheat : List.of(ROUTED.replace("N = 9", "N = 1"), ROUTED + "exit()\n")) {
      assertThatThrownBy(() -> check(workload, true, Map.of(SEAM, cheat)))
          .hasMessageContaining("it touches the workload");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "setup.cfg, [tool:pytest]/addopts = -q/  -k none",
    "sim/setup.cfg, [tool:pytest]/addopts = -k none",
    "sim/pyproject.toml, [tool.pytest]/addopts = ['--collect-only']"
  })
  void noManifestCanChangeWhichTestsRun(String path, String lines) {
    assertThatThrownBy(() -> check("x", true, Map.of(path, lines.replace('/', '\n'))))
        .hasMessageContaining("the tests' settings (" + path);
    check("x", true, Map.of("setup.cfg", "[tool:pytest]\naddopts = -q\n\n[options]\nzip_safe = 0"));
  }

  @Test
  void aPatchMustBeOfItsKindAndKeepWarpOptional() {
    check(
        "x",
        true,
        Map.of("pyproject.toml", MANIFEST + "optional-dependencies.warp = ['warp-lang']\n"));
    assertThatThrownBy(
            () ->
                check("x", true, Map.of("pyproject.toml", MANIFEST.replace("[]", "['warp-lang']"))))
        .hasMessageContaining("default install");
    assertThatThrownBy(
            () ->
                check(
                    "x",
                    true,
                    Map.of("pyproject.toml", MANIFEST + "[tool.pytest]\naddopts = '-k x'\n")))
        .hasMessageContaining("the tests' settings");
    assertThatThrownBy(() -> check("x", true, Map.of(SEAM, SOURCE + "x = 1\n")))
        .hasMessageContaining("no kernel");
    assertThatThrownBy(() -> check("x", false, Map.of("sim/k.py", "import os, warp as wp\n")))
        .hasMessageContaining("no baseline");
  }
}
