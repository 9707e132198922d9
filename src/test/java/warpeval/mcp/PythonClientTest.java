package warpeval.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import warpeval.cli.OwnProcess;
import warpeval.io.Json;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** Hands this build to the scenarios that drive it with the official Python client. */
@Tag("heavy")
class PythonClientTest {
  @Test
  void theScenariosPass() {
    String output =
        Programs.run(
            Sandbox.PROJECT,
            Map.of("WARP_EVAL_COMMAND", Json.tree(OwnProcess.COMMAND).toString()),
            Sandbox.PYTHON,
            "-m",
            "pytest",
            "-q",
            "--tb=short",
            "-p",
            "no:cacheprovider",
            "src/test/python/agent/scenarios.py");
    assertThat(output).contains(" passed").doesNotContain("skipped");
  }
}
