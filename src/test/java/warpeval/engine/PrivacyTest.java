package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.testing.Sandbox;

/** Marked strings are planted wherever a run can meet one, and looked for in the report. */
@Tag("python")
class PrivacyTest {
  private static final String MARK = "CANARY";
  private static final String WORKLOAD = "CUSTOMER='CANARY customer' python run.py";
  private static final String SEAM =
      """
      import logging
      import os

      import numpy as np

      log = logging.getLogger(__name__)
      METRICS_URL = os.environ.get("METRICS_URL")


      def close_pairs(positions, cutoff, job):
          if METRICS_URL:
              log.debug("pair search for %s", job["customer"])
          offsets = positions[:, None, :] - positions[None, :, :]
          distances = np.sqrt((offsets**2).sum(axis=-1))
          return np.argwhere(np.triu(distances < cutoff, k=1))
      """;

  private Sandbox box;

  @BeforeEach
  void plant(@TempDir Path root) {
    box = new Sandbox(root).file("contacts.py", SEAM).file(".gitignore", "local.py\n");
    box.file("login.txt", "CANARY_login").file("local.py", "KEY = 'CANARY_ignored_source'\n");
    box.environment.put("METRICS_URL", "CANARY-address");
    box.environment.put("RAYON_NUM_THREADS", "CANARY");
  }

  private JsonNode evaluate(String ending, String... options) {
    String script =
        """
        import os
        import numpy as np
        import local
        from contacts import close_pairs

        login = open("login.txt").read()
        job = {"customer": os.environ["CUSTOMER"], "key": local.KEY, "uses": {login: 1.5}}
        rng = np.random.default_rng(0)
        for step in range(3):
            print(len(close_pairs(rng.random((1500, 3)), 0.03, job)), job)
        """;
    box.file("run.py", script + ending).commit();
    return box.evaluate(Sandbox.with(List.of("--workload", WORKLOAD), options));
  }

  static List<Path> filesWith(String mark, Path folder) {
    return Sandbox.stateOf(folder).keySet().stream()
        .map(Path::of)
        .filter(file -> Files.isRegularFile(file) && (file + Disk.text(file)).contains(mark))
        .toList();
  }

  private void assertNoMark() {
    assertThat(filesWith(MARK, box.report())).isEmpty();
    box.assertValid();
  }

  @Test
  @Tag("heavy")
  void aRecipeStillBindsAndItsPatchesGuardPrivateSettingsByTheirType() {
    JsonNode status = evaluate("", "--tests", "TOKEN=CANARY sh -c 'echo $TOKEN; exit 1'");
    assertThat(box.evaluation().selected().get(0).baselines())
        .as(status.path("message").asText())
        .contains("cell-list");
    assertThat(Disk.list(box.report().resolve("solutions")))
        .filteredOn(patch -> Disk.name(patch).contains("cell-list"))
        .singleElement()
        .extracting(Disk::text)
        .asString()
        .contains("module.METRICS_URL, str)", "{'customer': str, 'key': str, 'uses': dict}");
    assertNoMark();
  }

  @Test
  void anErrorIsShownOnlyInTheTerminalAndAnotherMachineAsksForTheCommand() {
    JsonNode status = evaluate("raise ValueError(job['customer'])\n");
    assertThat(status.path("message").asText()).contains("ValueError: CANARY customer");
    assertThat(Disk.text(box.report().resolve("results/journal.jsonl")))
        .contains("ValueError: $WITHHELD_", "CUSTOMER=$WITHHELD_");
    assertNoMark();

    box.environment.put("WARP_EVAL_HOME", box.folder.resolve("elsewhere").toString());
    String report = box.report().toString();
    assertThat(box.refusal("resume", report, "--repo", "sim")).contains("--workload 'CUSTOMER=");
    assertThat(box.run("resume", report, "--repo", "sim", "--workload", WORKLOAD).out())
        .contains(WORKLOAD);
    assertNoMark();
  }
}
