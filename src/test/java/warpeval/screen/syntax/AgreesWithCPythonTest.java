package warpeval.screen.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Holds the parser to CPython's own over its standard library. {@code -Doutline.python=EXE} and
 * {@code -Doutline.folder=DIR} choose another interpreter or another body of code.
 */
@Tag("python")
class AgreesWithCPythonTest {
  @Test
  @Tag("heavy")
  void onEveryNameSpanAndLoop() throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("outline.python", ".venv/bin/python"),
                "src/test/python/syntax/outline.py"));
    Optional.ofNullable(System.getProperty("outline.folder")).ifPresent(command::add);
    Process cpython =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> files =
        new String(cpython.getInputStream().readAllBytes(), UTF_8).lines().toList();
    assertThat(cpython.waitFor()).isZero();
    assertThat(files).isNotEmpty();

    Parser parser = new Parser();
    List<String> disagreements = new ArrayList<>();
    for (String file : files) {
      String path = file.substring(0, file.indexOf('\t'));
      Parser.Parsed parsed =
          parser.asWritten(SourceText.of(path, Files.readAllBytes(Path.of(path))));
      if (parsed.problem() != null) {
        disagreements.add(path + ":" + parsed.problem().line());
      } else if (!file.equals(path + "\t" + Outline.of(parsed.module()))) {
        disagreements.add(path);
      }
    }
    assertThat(disagreements).as("of %d files", files.size()).isEmpty();
  }
}
