package warpeval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.testing.Programs;

/** The archive that {@code mvn package} made, used as someone who has no checkout would. */
class ArchiveIT {
  @TempDir static Path root;
  private static Path installed;

  @BeforeAll
  static void unpack() {
    Path tools = Disk.folder(root.resolve("Zoë's tools"));
    Programs.run(tools, Map.of(), "tar", "-xzf", System.getProperty("archive"));
    installed = Disk.list(tools).get(0);
  }

  @Test
  void theDemoPausesAndItsNextCommandWorksThroughALinkFromAnyFolder() throws IOException {
    Path work = Disk.folder(root.resolve("my work"));
    Path link =
        Files.createSymbolicLink(
            work.resolve("it's linked"), work.relativize(installed.resolve("bin/warp-eval")));
    Map<String, String> user =
        Map.of(
            "HOME", root.resolve("my home").toString(), "WARP_EVAL_HOME", "", "XDG_STATE_HOME", "");
    JsonNode paused =
        Json.MAPPER.readTree(Programs.run(work, user, link.toString(), "demo", "--json"));
    assertThat(paused.path("state").asText()).isEqualTo("AWAITING_INTENT");
    assertThat(Path.of(paused.path("repo").asText())).startsWith(root.resolve("my home"));
    assertThat(Programs.run(root, user, "sh", "-c", paused.at("/next/0").asText() + " --decline"))
        .startsWith("DECLINED");
  }

  @Test
  void theLauncherNamesAMissingOrOldJava() {
    Path old = root.resolve("old java/bin/java");
    Disk.write(old, "#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2\n");
    assertThat(old.toFile().setExecutable(true)).isTrue();
    Disk.delete(installed.resolve("lib/warp-eval.jsa"));
    assertThat(refusal(root.resolve("old java"))).contains("is not Java 17 or later");
    assertThat(refusal(root.resolve("no java"))).contains("was not found");
  }

  @Test
  void theShellCompletesCommandsAndOptions() {
    String complete =
        ". \"$0\"; COMP_WORDS=(warp-eval \"$@\"); COMP_CWORD=$#; COMP_LINE=\"warp-eval $*\";"
            + " _complete_warp-eval 2>&-; echo \"${COMPREPLY[@]}\"";
    String script = installed.resolve("share/bash-completion/completions/warp-eval").toString();
    assertThat(Programs.run(root, Map.of(), "bash", "-c", complete, script, "auth"))
        .isEqualTo("authorize\n");
    assertThat(Programs.run(root, Map.of(), "bash", "-c", complete, script, "start", "--workl"))
        .isEqualTo("--workload\n");
  }

  /** A rule that was removed would still be found, and imported. */
  @Test
  void theJarHoldsNoFileThatTheSourceHasLost() throws IOException {
    try (var jar = new ZipFile(installed.resolve("lib/warp-eval.jar").toFile())) {
      assertThat(
              jar.stream()
                  .filter(entry -> !entry.isDirectory())
                  .map(ZipEntry::getName)
                  .filter(name -> name.startsWith("bundle/"))
                  .map(name -> Path.of(name.substring("bundle/".length()))))
          .isNotEmpty()
          .allMatch(Files::isRegularFile);
    }
  }

  @Test
  void theManualAndTheSkillComeWithIt() {
    assertThat(
            Stream.of(
                    "README.md",
                    "references/install.md",
                    "references/skills/warp-eval/SKILL.md",
                    "schemas/status.schema.json",
                    "bin/warp-eval.cmd")
                .map(installed::resolve))
        .allMatch(Files::isRegularFile);
  }

  @Test
  void theJarsFilesCanStillBeReadAfterAnInterruptedRead() throws Exception {
    try (var jar =
        new URLClassLoader(
            new URL[] {installed.resolve("lib/warp-eval.jar").toUri().toURL()}, null)) {
      Class<?> type = jar.loadClass(Bundle.class.getName());
      Object bundle = type.getMethod("shipped").invoke(null);
      var path = type.getMethod("path", String.class);
      var before = (Path) path.invoke(bundle, "schemas/list.schema.json");
      Thread.currentThread().interrupt();
      var unused = catchThrowable(() -> Disk.text(before));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(Disk.text((Path) path.invoke(bundle, "schemas/list.schema.json")))
          .contains("evaluations");
    }
  }

  private static String refusal(Path javaHome) {
    return Programs.run(
        root,
        Map.of("JAVA_HOME", javaHome.toString()),
        "sh",
        "-c",
        "\"$0\" list; [ $? = 3 ]",
        installed.resolve("bin/warp-eval").toString());
  }
}
