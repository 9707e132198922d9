package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.measure.process.Runner;
import warpeval.protocol.measured.Census;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.testing.Sandbox;

/** Stage 2 through the command line. */
@Tag("python")
class CensusTest {
  private static final String ENDLESS_POOL =
      """
      import itertools, multiprocessing, time

      def solve(number):
          time.sleep(0.1)
          return number

      def load():
          table = b"x" * 200 * 2**20
          time.sleep(0.05)
          return len(table)

      if __name__ == "__main__":
          load()
          with multiprocessing.get_context("fork").Pool(2) as pool:
              for round in itertools.count():
                  pool.map(solve, [2 * round, 2 * round + 1])
      """;

  @TempDir Path root;

  @Test
  void anEndlessPoolIsMeasuredThroughAWindow() {
    Sandbox box = new Sandbox(root).file("app.py", ENDLESS_POOL);
    Evaluation evaluation =
        stageTwo(
            box,
            "--workload",
            "python app.py",
            "--window",
            "8",
            "--check",
            "false",
            "--seam",
            "solve",
            "--seam",
            "load");
    Census census = evaluation.census().orElseThrow();
    Census.Stage solve =
        census.stages().stream()
            .filter(stage -> stage.seam().endsWith("solve"))
            .findFirst()
            .orElseThrow();
    assertThat(census.windowClosed()).isTrue();
    assertThat(solve.calls()).isEqualTo(8);
    assertThat(solve.busySeconds()).isBetween(0.39, solve.inclusiveSeconds() * 0.9);
    assertThat(census.whole().hostBytes()).isGreaterThan(200L << 20);
    assertStubbedToTheEnd(evaluation, solve);
  }

  @Test
  @Tag("heavy")
  void aStageOutsideTheScopeHasARowAndARawRecord() {
    Sandbox box = new Sandbox(root).file("app.py", ENDLESS_POOL);
    Census census =
        stageTwo(box, "--workload", "python app.py", "--window", "20", "--seam", "solve")
            .census()
            .orElseThrow();
    Census.HotSpot load =
        census.others().stream()
            .filter(spot -> spot.symbol().equals("load"))
            .findFirst()
            .orElseThrow();
    assertThat(List.of(load.path(), load.line(), load.inTarget()))
        .isEqualTo(List.of("app.py", 7, true));
    assertThat(load.memoryShare()).isGreaterThan(0.8);
    assertThat(Disk.text(box.report().resolve(load.cost().file()))).contains("stage:app.py::load");
  }

  @Test
  void samplingKeepsNoFinishedCallsMemoryAlive() {
    String allocates =
        """
        import gc, time
        gc.disable()
        def solve():
            table = b"x" * 50 * 2**20
            time.sleep(0.02)
        for _ in range(10):
            solve()
        """;
    Sandbox box = new Sandbox(root).file("app.py", allocates);
    Census census =
        stageTwo(box, "--workload", "python app.py", "--seam", "solve").census().orElseThrow();
    assertThat(census.whole().hostBytes()).isBetween(50L << 20, 100L << 20);
  }

  @Test
  @Tag("heavy")
  void icpOnUnseededSamplesNestsAndHasNoFloor() {
    Evaluation evaluation =
        real(
            "trimesh_icp.py",
            "trimesh",
            "registration.py::icp",
            "proximity.py::closest_point",
            "proximity.py::nearby_faces");
    List<Census.Stage> stages = evaluation.census().orElseThrow().stages();
    assertThat(stages).hasSize(3);
    assertThat(stages.get(2).within()).containsOnlyKeys(stages.get(0).seam(), stages.get(1).seam());
    assertThat(evaluation.all(Event.FloorSettled.class))
        .isNotEmpty()
        .allSatisfy(
            floor ->
                assertThat(floor.toString())
                    .containsAnyOf("other arguments", "number of calls differs"));
  }

  @Test
  @Tag("heavy")
  void emtWritesItsResultsAndHasAFloor() {
    Evaluation evaluation = real("ase_md.py", "ase", "calculators/emt.py::EMT.calculate");
    Census.Stage stage = evaluation.census().orElseThrow().stages().get(0);
    assertThat(stage.calls()).isEqualTo(41);
    assertStubbedToTheEnd(evaluation, stage);
  }

  @Test
  @Tag("heavy")
  void boidsMakeTwelveThousandTinyCalls() {
    Census.Stage stage = boids().census().orElseThrow().stages().get(0);

    assertThat(stage.calls()).isEqualTo(12_000);
    assertThat(stage.tinyCalls()).contains("only after the last");
  }

  /** The window keeps the recording within its cap, and the objective keeps Gate F away. */
  @Test
  @Tag("heavy")
  void boidsHaveAFloor() {
    Evaluation evaluation = boids("--window", "50", "--objective", "features");

    assertStubbedToTheEnd(evaluation, evaluation.census().orElseThrow().stages().get(0));
  }

  private Evaluation boids(String... options) {
    return real(
        List.of(options),
        "mesa_boids.py",
        "mesa",
        "experimental/continuous_space/continuous_space.py::ContinuousSpace.get_agents_in_radius");
  }

  private Evaluation real(String workload, String name, String... seams) {
    return real(List.of(), workload, name, seams);
  }

  private Evaluation real(List<String> more, String workload, String name, String... seams) {
    Path source = Sandbox.PROJECT.resolve("src/test/python/workloads").resolve(workload);
    List<String> options =
        new ArrayList<>(List.of("--package", name, "--workload", "python " + workload));
    options.addAll(more);
    for (String seam : seams) {
      options.addAll(List.of("--seam", name + "/" + seam));
    }
    return stageTwo(
        new Sandbox(root).file(workload, Disk.text(source)), options.toArray(String[]::new));
  }

  /** What follows stage 2 starts with a replay, so failing that keeps the test short. */
  private static Evaluation stageTwo(Sandbox box, String... options) {
    Runner real = box.runner;
    box.runner =
        (authorization, job) -> {
          if (job.log().toString().matches(".*-(replay|workload-visit)/.*")) {
            Disk.write(job.log(), "left out\n");
            return 1;
          }
          return real.run(authorization, job);
        };
    List<String> start =
        new ArrayList<>(
            List.of("start", "sim", "--intent", "optional", "--python", Sandbox.PYTHON));
    start.addAll(List.of(options));
    box.commit().json(start.toArray(String[]::new));
    if (box.state("authorize", "--stage", "2").startsWith("AWAITING")) {
      // A hot stage outside the scope asks for fresh approval.
      box.json("authorize", "--decline");
      box.json("resume");
    }
    return box.evaluation();
  }

  /** On a busy host the times may disagree, which is found only once the stub has done its job. */
  private static void assertStubbedToTheEnd(Evaluation evaluation, Census.Stage stage) {
    assertThat(evaluation.all(Event.FloorSettled.class))
        .filteredOn(floor -> floor.seam().equals(stage.seam()))
        .singleElement()
        .extracting(Event.FloorSettled::problem)
        .asString()
        .matches("|.*disagreed.*|its share varies.*");
  }
}
