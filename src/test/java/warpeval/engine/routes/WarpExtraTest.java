package warpeval.engine.routes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.TextFiles;
import warpeval.repo.MemoryTree;

class WarpExtraTest {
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
