package warpeval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.process.HostProbes;
import warpeval.protocol.plan.WarpRelease;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** The bundle, on a host that has no network, no Java, and a Python with NumPy and no pip. */
@Tag("heavy")
class BundleIT {
  private static final List<String> OF_ANY_HOST =
      List.of("sh", "env", "dirname", "find", "sed", "head", "mktemp", "touch", "mv", "rm");

  @TempDir Path root;
  private Path installed;

  @Test
  void itRunsTheDemoAndTakesOverItsReport() throws IOException {
    assumeTrue(
        Programs.run(root, Map.of(), "sh", "-c", "unshare -rn true 2>&1 || echo refused").isEmpty(),
        "no network namespace can be made");
    unpack();
    makeBareHost();
    assertThat(Disk.list(installed.resolve("wheels")).toString())
        .contains("warp_lang-" + WarpRelease.CURRENT, "warp_lang-" + WarpRelease.LAST_WITH_CUDA_12);

    JsonNode demo = offline("first", "demo", "--authorize", "--budget", "1s");
    assertThat(demo.path("missing").asText()).as(demo.toString()).isEqualTo("a CUDA device");
    Path report = root.resolve("second/report");
    Disk.copy(Path.of(demo.path("report").asText()), report);

    offline("second", "resume", report.toString(), "--repo", demo.path("repo").asText());
    JsonNode resumed = offline("second", "authorize");
    assertThat(resumed.path("missing").asText()).as(resumed.toString()).isEqualTo("a CUDA device");
    assertThat(offline("second", "validate", report.toString()).path("valid").asBoolean()).isTrue();
  }

  private void unpack() {
    Path out = Disk.folder(root.resolve("out"));
    Programs.run(
        root,
        Map.of(
            "ARCHIVE", System.getProperty("archive"),
            "BUNDLE_FOLDER", out.toString(),
            "PYTHON", Sandbox.PYTHON),
        Sandbox.PROJECT.resolve("scripts/bundle").toString());
    Path tools = Disk.folder(root.resolve("Zoë's tools"));
    Programs.run(tools, Map.of(), "tar", "-xzf", Disk.list(out).get(0).toString());
    installed = Disk.list(tools).get(0);
  }

  private void makeBareHost() throws IOException {
    Programs.run(root, Map.of(), Sandbox.PYTHON, "-m", "venv", "--without-pip", "host");
    Programs.run(
        root,
        Map.of(),
        Sandbox.PYTHON,
        "-m",
        "pip",
        "--python",
        "host/bin/python",
        "install",
        "--quiet",
        "numpy");
    for (String program : OF_ANY_HOST) {
      Files.createSymbolicLink(
          root.resolve("host/bin").resolve(program),
          HostProbes.find(program, System.getenv()).orElseThrow());
    }
  }

  private JsonNode offline(String user, String... arguments) throws IOException {
    Path home = Disk.folder(root.resolve(user));
    Stream<String> start =
        Stream.of(
            "unshare",
            "-rn",
            "env",
            "-i",
            "HOME=" + home,
            "PATH=" + root.resolve("host/bin"),
            "CUDA_VISIBLE_DEVICES=",
            "sh",
            "-c",
            "\"$@\" --json 2>progress.txt",
            "sh",
            installed.resolve("bin/warp-eval").toString());
    return Json.MAPPER.readTree(
        Programs.run(
            home, Map.of(), Stream.concat(start, Stream.of(arguments)).toArray(String[]::new)));
  }
}
