package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** An evaluation of files that are not committed, here and on another machine. */
class UncommittedTest {
  private static final String REPORT = "warp-evaluation-report";
  private static final String SETTINGS = "{\"points\": 1500, \"owner\": \"kept-at-home\"}\n";
  private static final String RUN =
      """
      import json
      import numpy as np
      from contacts import close_pairs

      with open("settings.json") as file:
          count = json.load(file)["points"]
      assert count == 1500
      for seed in range(4):
          print(len(close_pairs(np.random.default_rng(seed).random((count, 3)), 0.03)))
      """;

  private Sandbox home;
  private Sandbox there;

  @BeforeEach
  void twoMachines(@TempDir Path root) {
    home = new Sandbox(root.resolve("laptop"));
    there = new Sandbox(root.resolve("server")).withoutProcesses();
  }

  private void project(String folder) {
    home.file(folder + "contacts.py", Sandbox.ALL_PAIRS)
        .file(folder + "run.py", RUN)
        .file(folder + "settings.json", "{\"points\": 20}\n")
        .file(folder + "old.txt", "old\n")
        .file(".gitignore", "*.log\n")
        .commit()
        .file(folder + "settings.json", SETTINGS);
    Disk.delete(home.repo.resolve(folder + "old.txt"));
  }

  private void send() {
    Disk.copy(home.report(), there.report());
    Disk.copy(home.repo, there.repo);
  }

  @Test
  void startSaysInOneLineThatItTookTheDiskAndRevHeadTakesTheCommit() {
    project("");
    Map<String, String> before = home.targetState();
    assertThat(home.run("start", "sim").out().lines().filter(line -> line.contains("--rev HEAD")))
        .singleElement()
        .asString()
        .contains("files on disk", "settings.json");
    assertThat(home.start("--rev", "HEAD").path("commit").asText())
        .isEqualTo(Programs.git(home.repo, "rev-parse", "HEAD").strip());
    assertThat(home.targetState()).isEqualTo(before);
  }

  @Test
  @Tag("heavy")
  void anEditedConfigIsWhatRunsEvenIfItIsEditedAgain() {
    project("");
    home.file("contacts.py", "# Not committed yet.\n" + Sandbox.ALL_PAIRS);
    home.start("--intent", "optional");
    Disk.copy(home.repo, there.repo);
    Programs.git(home.repo, "checkout", "-q", ".");
    home.json("clean");
    JsonNode done = home.json("authorize");
    assertThat(done.path("missing").asText())
        .as(done.path("message").asText())
        .isEqualTo("a CUDA device");

    assertThat(
            Sandbox.stateOf(home.report()).keySet().stream()
                .map(Path::of)
                .filter(Files::isRegularFile))
        .noneMatch(file -> Disk.text(file).contains("kept-at-home"));
    assertThat(home.run("validate", REPORT, "--repo", there.repo.toString()).out())
        .endsWith("The report is valid.\n");
    assertThat(home.run("validate", REPORT, "--repo", "sim").out())
        .contains("patch-refused", "contacts.py changed");
    Programs.git(there.repo, "apply", home.report().resolve("solutions/b1-warp.patch").toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"as it is", "committed", "in a new history", "without git"})
  void aCopyOfTheSameFilesTakesItUp(String how) {
    project("");
    String hash = home.withoutProcesses().evaluate().path("commit").asText();
    home.assertValid();
    assertThat(home.markdown())
        .contains(hash, "files on disk", Programs.git(home.repo, "rev-parse", "HEAD").strip());
    send();
    if (how.equals("in a new history") || how.equals("without git")) {
      Disk.delete(there.repo.resolve(".git"));
    }
    if (how.equals("committed") || how.equals("in a new history")) {
      there.commit();
    }
    there.file("run.log", "ignored").file("stray.py", "output");
    JsonNode asked = there.json("resume", REPORT, "--repo", "sim");
    assertThat(asked.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(asked.path("commit").asText()).isEqualTo(hash);
    there.file("settings.json", "{}").file("run.py", "");
    assertThat(there.state("authorize")).isEqualTo("INCOMPLETE");
    there.assertValid();
  }

  @Test
  void aCopyThatDiffersGetsOneMessageThatNamesEachFile() {
    project("");
    home.file("new.csv", "1,2\n").withoutProcesses().evaluate();
    Disk.copy(home.report(), there.report());
    Programs.git(there.folder, "clone", "-q", home.repo.toString(), "sim");
    assertThat(there.refusal("resume", REPORT, "--repo", "sim"))
        .contains(
            "new.csv is missing, old.txt had been deleted, settings.json has other content.",
            "`start`");
    Path list = there.report().resolve("results/target-files.txt");
    Disk.write(list, Disk.text(list).replaceAll(".* settings.json\n", ""));
    assertThat(there.refusal("resume", REPORT, "--repo", "sim")).contains("missing or damaged");
    Disk.delete(list);
    assertThat(there.run("validate", REPORT).out()).contains("link-broken");
    assertThat(there.json("list").path("evaluations")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sim", "sim/sim"})
  void aFolderOfARepositoryIsFoundInACopyWithoutGit(String named) {
    project("sim/");
    home.withoutProcesses().json("start", "sim/sim", "--intent", "any");
    home.json("authorize");
    send();
    Disk.delete(there.repo.resolve(".git"));
    assertThat(there.json("resume", REPORT, "--repo", named).path("repo").asText())
        .isEqualTo(there.repo.resolve("sim").toString());
    Disk.write(
        there.report().resolve("solutions/mine.patch"),
        "--- a/sim/settings.json\n+++ b/sim/settings.json\n@@ -1 +1 @@\n-" + SETTINGS + "+{}\n");
    assertThat(there.run("validate", REPORT, "--repo", named).out())
        .endsWith("The report is valid.\n");
  }

  @Test
  void anInstalledPackageIsLaidOverTheFilesOnDisk() {
    project("");
    home.withoutProcesses().evaluate("--package", "iniconfig");
    send();
    there.json("resume", REPORT, "--repo", "sim", "--python", Sandbox.PYTHON);
    assertThat(there.state("authorize")).isEqualTo("INCOMPLETE");
    assertThat(Disk.text(there.report().resolve("benchmarks/README.md")))
        .contains("results/target-files.txt", "--worktree", "--package iniconfig");
  }
}
