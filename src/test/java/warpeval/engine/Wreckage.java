package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.testing.Sandbox;

/**
 * Looks at what each kill of an evaluation leaves, and at whether all of it is there in the end.
 */
final class Wreckage {
  private final Sandbox box;
  private final Set<String> finishedCases = new HashSet<>();
  private Map<String, String> target;
  private String journal = "";

  Wreckage(Sandbox box) {
    this.box = box;
    target = box.targetState();
  }

  void acceptTargetAsItIs() {
    target = box.targetState();
  }

  /** Nothing is resumed first: the children must end by themselves. */
  void inspect(List<ProcessHandle> children) throws InterruptedException {
    for (ProcessHandle child : children) {
      OwnProcess.awaitEnd(child);
    }
    assertThat(box.targetState()).isEqualTo(target);
    if (box.stateFolder().all().isEmpty()) {
      return;
    }
    EvaluationFolder folder = box.evaluationFolder();
    assertThat(Journal.inUse(folder.journal())).isFalse();
    assertThat(Disk.text(folder.journal())).startsWith(journal);
    journal = Disk.text(folder.journal());
    box.json("status");
    for (Path job : Disk.list(folder.scratch().resolve("jobs"))) {
      finishedCases.addAll(cases(job.resolve("driver/records.jsonl")));
    }
  }

  int finishedCases() {
    return finishedCases.size();
  }

  void assertDelivered(int seams) throws InterruptedException {
    JsonNode status = box.json("status");
    assertThat(status.path("state").asText())
        .as(status.path("message").asText())
        .isEqualTo("DELIVERED");
    inspect(List.of());
    box.assertValid();
    Evaluation evaluation = box.evaluation();
    assertThat(evaluation.standing()).hasSize(seams).allMatch(SeamState::measuredEndToEnd);
    for (SeamState seam : evaluation.standing()) {
      assertThat(seam.all(Event.ContractFrozen.class)).hasSize(1);
      assertThat(seam.routes())
          .extracting(Route::status)
          .doesNotContain(Route.Status.FAILED, Route.Status.WRITTEN);
      assertThat(seam.all(Event.Measured.class))
          .extracting(Event.Measured::sweep)
          .allSatisfy(
              sweep ->
                  assertThat(sweep.measurements())
                      .extracting(Measurement::name)
                      .doesNotHaveDuplicates())
          .extracting(Sweep::stage)
          .containsExactly(5, 7);
    }
    List<String> reported =
        Disk.list(box.report().resolve("results")).stream()
            .filter(file -> Disk.name(file).contains("-stage"))
            .flatMap(file -> cases(file).stream())
            .toList();
    assertThat(reported).doesNotHaveDuplicates().containsAll(finishedCases);
    assertThat(Sandbox.stateOf(box.report()).keySet())
        .noneMatch(path -> path.matches(".*(\\.partial|-2\\.patch)"));
    assertThat(Disk.list(box.evaluationFolder().scratch().resolve("jobs"))).isEmpty();
  }

  /** Each timed case with its figure. */
  private static List<String> cases(Path records) {
    return (Files.exists(records) ? Disk.text(records) : "")
        .replaceFirst("[^\n]*\\z", "")
        .lines()
        .map(line -> Disk.unchecked(() -> Json.MAPPER.readTree(line)))
        .filter(record -> record.at("/timing/seconds").isNumber())
        .map(record -> record.path("case").asText() + " " + record.at("/timing/seconds"))
        .toList();
  }
}
