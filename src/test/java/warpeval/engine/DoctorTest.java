package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.measure.process.HostProbes;
import warpeval.testing.Sandbox;

class DoctorTest {
  @TempDir Path root;
  private Sandbox box;

  @BeforeEach
  void emptyPath() {
    box = new Sandbox(root);
    box.environment.put("PATH", Disk.folder(root.resolve("bin")).toString());
    box.environment.remove("CUDA_VISIBLE_DEVICES");
  }

  @Test
  void aBareHostCanOnlyScreenAndEachGapHasAFix() {
    JsonNode found = box.json("doctor");
    assertThat(names(found.path("checks"), false))
        .contains("Python", "Installer", "NVIDIA driver", "CUDA device", "NVML", "Slurm");
    found
        .path("checks")
        .forEach(
            check ->
                assertThat(check.path("fix").isNull()).isEqualTo(check.path("ok").asBoolean()));
    assertThat(names(found.path("abilities"), true))
        .contains("screen a repository")
        .doesNotContain("measure Warp");
    assertThat(box.refusal("doctor", "--python", "no/such/python")).contains("not an executable");
  }

  @ParameterizedTest
  @CsvSource({
    "580.65.06, 8.9, 0, true, true",
    "535.183.01, 12.0, 0, true, true",
    "470.256.02, 8.0, 0, false, true",
    "590.44, 7.0, 0, true, true",
    "590.44, 3.7, 0, true, false",
    "590.44, 9.0, -1, true, false",
    "590.44, 9.0, '', true, false"
  })
  void theDriverAndTheDeviceMustSuitWarp(
      String driver, String capability, String visible, boolean driverOk, boolean deviceOk) {
    gpu(driver, capability);
    box.environment.put("CUDA_VISIBLE_DEVICES", visible);
    List<String> passed = names(box.json("doctor").path("checks"), true);
    assertThat(passed.contains("NVIDIA driver")).isEqualTo(driverOk);
    assertThat(passed.contains("CUDA device")).isEqualTo(deviceOk);
  }

  @ParameterizedTest
  @CsvSource({
    "550.54, 8.0, 1.17.0, ok +Warp's build +1.17.0",
    "550.54, 8.0, 1.18.0, no +Warp's build +1.18.0 is too new",
    "580.65, 7.0, 1.20.1, no +Warp's build",
    "580.65, 7.5, 1.20.1, ok +Warp's build",
    "550.54, 8.0, '', ok +Warp's build +warp-lang<=1.17.0 would be installed"
  })
  void theInterpretersWarpIsJudgedByItsOwnNeeds(
      String driver, String capability, String warp, String line) {
    gpu(driver, capability);
    program(
        "python3",
        "case $* in *warp-lang*) [ -n '%1$s' ] && echo %1$s ;; *) echo 3.12.1 ;; esac"
            .formatted(warp));
    assertThat(box.run("doctor").out()).containsPattern(line);
  }

  @Test
  void anOldPythonHalfASlurmAndAStateFolderThatIsAFileAreGaps() {
    program("python3", "echo 3.8.18");
    program("sbatch", "exit 1");
    Disk.write(Path.of(box.environment.get("WARP_EVAL_HOME")), "");
    assertThat(box.run("doctor").out())
        .containsPattern("no +Python +3.8.18")
        .contains("no squeue, scancel on PATH", "cannot be written", "It cannot screen");
  }

  @Test
  @Tag("python")
  void theNamedInterpreterIsExamined() {
    assertThat(box.run("doctor", "--python", Sandbox.PYTHON).out())
        .containsPattern("ok +Warp +1\\.\\d+")
        .contains("It can profile");
  }

  @Test
  void programsAreFoundAsWindowsNamesThem() {
    program("python.EXE", "");
    assertThat(
            HostProbes.findPython(
                Map.of("Path", "\0:" + root.resolve("bin"), "PATHEXT", ".COM;.EXE")))
        .contains(root.resolve("bin/python.EXE"));
  }

  private void gpu(String driver, String capability) {
    program(
        "nvidia-smi",
        "case $1 in *driver*) echo %s ;; *) echo 'Card 100, %s' ;; esac"
            .formatted(driver, capability));
  }

  private void program(String name, String body) {
    Path file = root.resolve("bin").resolve(name);
    Disk.write(file, "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private static List<String> names(JsonNode list, boolean ok) {
    return list.valueStream()
        .filter(each -> each.path("ok").asBoolean() == ok)
        .map(each -> each.path("name").asText())
        .toList();
  }
}
