package warpeval.solutions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.protocol.Binding;
import warpeval.protocol.Seam;
import warpeval.protocol.Tolerance;
import warpeval.repo.MemoryTree;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** Rendered patches, run by Python beside the code that they patch. */
@Tag("python")
class RoutePatchTest {
  private static final String SOURCE =
      """
      import numpy as np

      calls, MODE = [], "plain"


      class Swarm:
          @staticmethod
          def near(at, size, label=None):
              calls.append(label)
              hit = np.sqrt(((at[:, None] - at) ** 2).sum(axis=-1)) < 2 * size
              return %s
      """;
  private static final String COMPARISON =
      """
      import numpy as np
      from swarm import Swarm, calls
      at = np.vstack([np.random.default_rng(0).uniform(size=(80, 2)), [[0, 0], [0.3, 0]]])
      ours = Swarm.near(at, size=0.15)
      assert not calls
      theirs = Swarm.near(at, 0.15, "a setting that was never captured")
      Swarm.near(at.astype(np.float32), 0.15)
      import swarm
      swarm.MODE = "other"
      Swarm.near(at, 0.15)
      assert len(calls) == 3
      np.set_printoptions(threshold=10**6)
      assert type(ours) is type(theirs)
      assert ours == theirs if isinstance(ours, set) else repr(ours) == repr(theirs)
      print("same")
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pair array | later | np.argwhere(np.triu(hit, 1))",
        "index arrays | all | np.nonzero(hit)",
        "pair list | later | [tuple(pair) for pair in np.argwhere(np.triu(hit, 1)).tolist()]",
        "pair set | all | {tuple(pair) for pair in np.argwhere(hit).tolist()}",
        "counts | others | hit.sum(axis=1) - 1",
        "lists | all | [np.flatnonzero(row).tolist() for row in hit]",
        "arrays | all | [np.flatnonzero(row) for row in hit]"
      })
  void everyLayoutComesBackAsThePresentCodeGivesIt(
      String layout, String keep, String result, @TempDir Path folder) {
    var binding =
        new Binding(
            "radius-neighbours",
            Map.of(
                "points",
                new Binding.Role(List.of("at"), "array", "float64"),
                "radius",
                new Binding.Role(List.of("size"), "number", "float64")),
            Map.of(
                "layout",
                layout,
                "dtype",
                "int64",
                "keep",
                keep,
                "reach",
                2,
                "closed",
                false,
                "squared",
                false,
                "precision",
                "float64"),
            Map.of("label", List.of("None"), "<module>.MODE", List.of("'plain'")),
            new Tolerance(0, 0),
            List.of(),
            0,
            0,
            0,
            new Binding.Site(2, 8, false, List.of()));
    Recipes recipes = Recipes.of(Bundle.shipped());
    var base =
        new MemoryTree(
            Map.of("swarm.py", "\uFEFF" + SOURCE.formatted(result).replace("\n", "\r\n")));
    var seam = new Seam("swarm.py", "Swarm.near", 8, null);
    new RoutePatch(
            recipes,
            base,
            seam,
            binding,
            recipes.named("radius-neighbours").baselineRoutes().get(0))
        .files()
        .forEach((path, content) -> Disk.write(folder.resolve(path), content));

    assertThat(
            Programs.run(
                folder,
                Map.of(RoutePatch.switchOf(seam), "cell-list"),
                Sandbox.PYTHON,
                "-c",
                COMPARISON))
        .isEqualTo("same\n");
    assertThat(
            Programs.run(
                folder,
                Map.of(),
                Sandbox.PYTHON,
                "-c",
                "import swarm; print(hasattr(swarm.Swarm.near, '__wrapped__'))"))
        .isEqualTo("False\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[project]/name = 'a' | true",
        "[project]/name = 'a'/[project.optional-dependencies]/plot = []/ | true",
        "[project]/optional-dependencies = { plot = [] }/ | false",
        "[tool.poetry]/name = 'a'/ | false"
      })
  void theExtraIsDeclaredOnlyWhereTheManifestStaysValid(String manifest, boolean declared) {
    var base = new MemoryTree(Map.of("pyproject.toml", manifest.replace('/', '\n')));
    assertThat(
            WarpExtra.added(base, "1.19.0")
                .map(TextFiles::decode)
                .filter(text -> text.contains("warp = [\"warp-lang~=1.19.0\"]"))
                .isPresent())
        .isEqualTo(declared);
  }
}
