package warpeval.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.testing.Edits;
import warpeval.testing.Sandbox;

/** An author follows the brief on files that were never committed, on a host without a GPU. */
@Tag("python")
class AuthorsAnswersTest {
  private static final String FIELD =
      """
      import numpy as np

      SOFT = 0.125

      def weights(x):
          return 1 / (x * x + SOFT)

      def field(x, gain):
          waves = weights(x) * gain
          for _ in range(20):
              waves = np.fft.irfft(np.fft.rfft(waves), len(x))
          return waves
      """;
  private static final String KERNEL =
      """
      import warp as wp

      @wp.kernel
      def double(x: wp.array(dtype=float)):
          x[wp.tid()] *= %s
      """;

  private Sandbox box;

  @Test
  @Tag("heavy")
  void theBriefsOwnCommandsWorkAndBrokenWarpIsRefusedAtOnce(@TempDir Path root) {
    box = new Sandbox(root).file("run.py", "").commit().file("lib.py", FIELD);
    box.file("run.py", "import numpy as np, lib\nprint(lib.field(np.arange(9000) / 7, 3).sum())\n");
    box.evaluate("--worktree", "--seam", "lib.py::field", "--fact", "representative=no");

    JsonNode brief = box.json("brief");
    assertThat(brief.path("text").asText())
        .contains(
            "def weights(x):", "`SOFT` is 0.125", "`gain` is 3", "what the built-in compiler made");
    String load =
        "import runpy, sys; f, given, result = runpy.run_path(sys.argv[1])['load']();"
            + " print(abs(f(**given) - result).max())";
    String printed =
        shell(
            "%s && git apply %s && %s -B -c %s %s && git add -N '*.py' && git diff > ../my.patch"
                .formatted(
                    brief.at("/materials/check_out").asText(),
                    Quoting.shell(brief.path("skeleton").asText()),
                    Quoting.shell(Sandbox.PYTHON),
                    Quoting.shell(load),
                    Quoting.shell(brief.at("/materials/captured_call").asText())));
    assertThat(printed).isEqualTo("0.0\n");
    JsonNode checked = box.json("solution", "check", "my.patch");
    assertThat(checked.path("passed").asBoolean() && checked.path("complete").asBoolean()).isTrue();

    assertThat(refusal("import warp as wp\ndef field(x:\n    this is not Python\n"))
        .contains("kernels.py:", "is not Python");
    assertThat(refusal("import warp as wp\nimport no_such_module\n"))
        .contains("cannot be imported", "no_such_module");
    assertThat(refusal(KERNEL.formatted("wp.no_such_function()")))
        .contains("its kernels do not compile", "no_such_function");
    assertThat(box.evaluation().selected().get(0).attempts(true)).isEmpty();

    JsonNode sound =
        box.json(
            "solution",
            "check",
            warpPatch(KERNEL.formatted("2.0") + "ROOM = wp.zeros(9, device='cuda:0')\n"));
    assertThat(sound.path("kind").asText()).isEqualTo("warp");
    assertThat(sound.path("complete").asBoolean()).isFalse();
    assertThat(sound.path("text").asText())
        .startsWith("PASSED SO FAR")
        .contains("No kernel has run");
  }

  private String refusal(String module) {
    Sandbox.Result added = box.run("solution", "add", warpPatch(module), "--kind", "warp");
    assertThat(added.exit()).as(added.err()).isEqualTo(2);
    return added.err();
  }

  private String warpPatch(String module) {
    Path copy = box.folder.resolve("my-patch");
    shell("cd my-patch && git reset -q --hard && git clean -qfd");
    var edits = new Edits(box.repo, copy).write("kernels.py", module);
    edits.replace(
        "lib.py",
        "    waves = weights",
        "    if __import__('os').environ.get('FAST'):\n"
            + "        import kernels\n"
            + "    waves = weights");
    Disk.write(box.folder.resolve("warp.patch"), edits.gitDiff());
    return "warp.patch";
  }

  private String shell(String command) {
    return new String(new Edits(box.repo, box.folder).output(command), UTF_8);
  }
}
