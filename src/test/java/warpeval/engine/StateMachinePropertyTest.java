package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import warpeval.io.Disk;
import warpeval.journal.Journal;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.state.State;
import warpeval.testing.Sandbox;
import warpeval.testing.Stored;

class StateMachinePropertyTest {
  private static final String EDIT_CONFIG = "edit the config file";

  @Provide
  Arbitrary<List<String>> commands() {
    return Arbitraries.of(
            "intent optional",
            "intent any",
            "intent no",
            "authorize",
            "authorize --decline",
            "authorize --intent any",
            "authorize --stage 7",
            "resume",
            "resume --workload typed",
            "resume --fact dense-algebra=yes",
            "resume --fact dense-algebra=no",
            "resume --fact nvidia-permitted=yes",
            "bind 1 --as A",
            "bind 1 --as permission",
            "status",
            "report",
            "waive kd-tree --say no",
            EDIT_CONFIG)
        .list()
        .ofMinSize(3)
        .ofMaxSize(10);
  }

  @Property(tries = 25, seed = "7")
  void noProcessStartsOnAScopeThatThePersonHasNotSeenAndApproved(
      @ForAll("commands") List<String> commands) throws IOException {
    Path root = Files.createTempDirectory("warp-eval-test");
    try {
      play(new Sandbox(root).withCandidate().file("README.md", "The lab owns an A100."), commands);
    } finally {
      Disk.delete(root);
    }
  }

  @Provide
  Arbitrary<List<String>> lateCommands() {
    return Arbitraries.of(
            "resume",
            "resume --tolerance atol=1",
            "resume --oracle contacts.py::touching",
            "resume --require time<=1min",
            "resume --fact cpu-only=no",
            "resume --workload true",
            "resume --device cuda:1",
            "authorize --tolerance rtol=1",
            "authorize --decline",
            "intent no",
            "waive baseline --say no",
            "report",
            EDIT_CONFIG)
        .list()
        .ofMinSize(2)
        .ofMaxSize(4);
  }

  /** No process gives a result here, so nothing can be measured that was not before the cut. */
  @Property(tries = 12, seed = "7")
  void fromAnyLatePointNoCommandLoosensAContractOrCompletesTheReportWithoutCuda(
      @ForAll @IntRange(min = 1, max = 24) int linesLost,
      @ForAll("lateCommands") List<String> commands)
      throws IOException {
    Path root = Files.createTempDirectory("warp-eval-test");
    try {
      Sandbox box =
          Stored.unpack("v1-every-event", new Sandbox(root))
              .withCudaDouble(true)
              .withoutProcesses();
      Disk.delete(box.evaluationFolder().path());
      Path journal = box.evaluationFolder().journal();
      List<String> lines = Disk.text(journal).lines().toList();
      Disk.write(journal, String.join("\n", lines.subList(0, lines.size() - linesLost)) + "\n");
      playLate(box, journal, commands);
    } finally {
      Disk.delete(root);
    }
  }

  private static void playLate(Sandbox box, Path journal, List<String> commands) {
    List<SeamState> atCut = Journal.read(journal).selected();
    boolean measured =
        atCut.stream()
            .allMatch(seam -> seam.sweep().filter(sweep -> sweep.stage() == 7).isPresent());
    box.json("report");
    for (String command : commands) {
      if (command.equals(EDIT_CONFIG)) {
        Disk.write(box.folder.resolve("warp-eval.toml"), "tolerance = 'atol=1'");
        continue;
      }
      Sandbox.Result result = box.run(command.split(" ", -1));
      assertThat(result.exit()).as(result.err()).isIn(0, 2);
      Evaluation now = Journal.read(journal);
      atCut.stream()
          .filter(SeamState::contractLocked)
          .forEach(seam -> assertThat(now.of(seam.seam()).contract()).isEqualTo(seam.contract()));
      if (!measured) {
        assertThat(now.state()).isNotEqualTo(State.DELIVERED);
        assertThat(box.markdown()).doesNotContain("**Evaluation state:** complete");
      }
    }
  }

  private static void play(Sandbox box, List<String> commands) {
    List<String> ran = new ArrayList<>();
    box.runner =
        (authorization, job) -> {
          ran.add(authorization.scope().plan().get(Plan.Part.WORKLOAD).orElse(null));
          Disk.write(job.log(), "");
          return 1;
        };
    Set<String> approved = new HashSet<>();
    String printed = box.run("start", "sim", "--workload", "typed").out();
    int edits = 0;
    for (String command : commands) {
      if (command.equals(EDIT_CONFIG)) {
        Disk.write(box.folder.resolve("warp-eval.toml"), "check = 'edit" + ++edits + "'");
        continue;
      }
      String check = edits == 0 ? "" : "edit" + edits;
      if (command.matches("authorize( --intent any)?") && printed.contains(check)) {
        approved.add(check);
      }
      int before = ran.size();
      Sandbox.Result result = box.run(command.split(" ", -1));
      assertThat(result.exit()).as(result.err()).isIn(0, 2);
      printed += result.out();
      if (ran.size() > before) {
        assertThat(approved).contains(check);
        assertThat(box.evaluation().intent()).isPresent().get().isNotEqualTo(Intent.NO);
      }
      if (Files.exists(box.report())) {
        assertThat(approved).isNotEmpty();
        assertThat(box.run("validate", "warp-evaluation-report").out())
            .endsWith("The report is valid.\n");
      }
    }
    assertThat(box.state("status")).isNotEqualTo("DELIVERED");
  }
}
