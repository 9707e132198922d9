package warpeval.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Json;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;

/** A script's loop and a notebook's function go the whole way to a patch. */
@Tag("heavy")
class ScriptSeamsTest {
  private static void assertPatched(Sandbox box, String seam, String workload, String added) {
    box.commit();
    Map<String, String> before = box.targetState();
    box.evaluate(
        "--intent",
        "optional",
        "--seam",
        seam,
        "--fact",
        "representative=no",
        "--workload",
        workload);
    Argon.assertValid(box);
    assertThat(box.targetState()).isEqualTo(before);
    SeamState work = box.evaluation().selected().get(0);
    assertThat(work.routes())
        .noneMatch(route -> route.status() == Route.Status.FAILED)
        .anyMatch(route -> !route.onWarp() && route.status() == Route.Status.PASSED);
    String file = work.route(Route.WARP).map(Route::patch).orElseThrow().file();
    assertThat(box.report().resolve(file)).content(UTF_8).contains(added);
  }

  @Test
  void aLoopUnderTheMainGuard(@TempDir Path root) {
    var box = new Sandbox(root);
    box.file(
        "run.py",
        """
        import numpy as np

        if __name__ == "__main__":
            x, t = np.linspace(0, 1, 900), 0.0
            while t < 1:
                gaps = x[:, None] - x[None, :]
                x = x + 1e-4 * np.sin(gaps).sum(axis=1)
                t += 0.125
            print(t, x.std())
        """);
    assertPatched(box, "run.py::while_loop", "python run.py", "+        global x, t\n");
  }

  @Test
  void aFunctionThatNbconvertRuns(@TempDir Path root) {
    var box = new Sandbox(root);
    List<Map<String, Object>> cells =
        List.of(
            cell("import numpy as np\n", "width = 0.5"),
            cell("def field(x):\n", "    return np.exp(-((x[:, None] - x) / width) ** 2).sum(1)"),
            cell("print([field(np.linspace(0, k, 1500)).mean() for k in range(1, 5)])"));
    box.file(
        "run.ipynb",
        Json.pretty(
            Map.of("cells", cells, "metadata", Map.of(), "nbformat", 4, "nbformat_minor", 4)));
    assertPatched(
        box,
        "run.ipynb::field",
        "python -m nbconvert --to notebook --execute run.ipynb",
        "\"@warp_for_field\\n\"");
  }

  private static Map<String, Object> cell(String... lines) {
    return Map.of(
        "cell_type", "code",
        "execution_count", 1,
        "metadata", Map.of(),
        "outputs", List.of(),
        "source", List.of(lines));
  }
}
