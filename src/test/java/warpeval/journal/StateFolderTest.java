package warpeval.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFolderTest {
  @ParameterizedTest
  @CsvSource({
    "Linux, LOCALAPPDATA, /mnt/c/local, /home/me/.local/state/warp-eval",
    "Linux, XDG_STATE_HOME, /state, /state/warp-eval",
    "Linux, XDG_STATE_HOME, relative, /home/me/.local/state/warp-eval",
    "Mac OS X, WARP_EVAL_HOME, ' ', /home/me/Library/Application Support/warp-eval",
    "Windows 11, LOCALAPPDATA, /local, /local/warp-eval",
    "Windows 11, XDG_STATE_HOME, /state, /home/me/AppData/Local/warp-eval",
    "FreeBSD, WARP_EVAL_HOME, ../mine, /mine",
    "Linux, WARP_EVAL_HOME, ~/mine, /home/me/mine"
  })
  void eachPlatformHasItsPlace(String system, String variable, String value, Path expected) {
    assertThat(
            StateFolder.on(system, Map.of(variable, value), Path.of("/here"), Path.of("/home/me"))
                .path())
        .isEqualTo(expected);
  }
}
