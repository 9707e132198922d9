package warpeval.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.Lab;
import warpeval.measure.PythonSide;
import warpeval.measure.Scheduler;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Gap;
import warpeval.protocol.Plan;
import warpeval.protocol.Seam;
import warpeval.protocol.SeamWork;
import warpeval.repo.Snapshot;
import warpeval.report.ReportDirectory;
import warpeval.solutions.Recipes;

/** What the measured stages share during one command, and the gaps that they have met. */
final class Work implements AutoCloseable {
  private final Session session;
  private final Snapshot snapshot;
  private final Lab lab;
  private final ReportDirectory report;
  private final Environment environment;
  private final List<Gap> gaps = new ArrayList<>();
  private final TargetWatch targetWatch;
  private final long startedNanos = System.nanoTime();
  private int stage;

  /** Ends the work on a seam, or on all of them, for want of one artifact. */
  static class Lacking extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final Gap.Artifact artifact;

    Lacking(Gap.Artifact artifact, String detail) {
      super(detail);
      this.artifact = artifact;
    }
  }

  /** A step's job is with the cluster. The step is run again when the job has ended. */
  static final class Waiting extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient Path job;

    Waiting(Path job) {
      this.job = job;
    }
  }

  /** The command ends here with nothing missing: it waits for the user, or for the cluster. */
  static final class Paused extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Work(Session session, Snapshot snapshot) {
    this.session = session;
    this.snapshot = snapshot;
    Host host = session.host();
    lab =
        new Lab(
            evaluation().authorization().orElseThrow(),
            host.runner(),
            Disk.folder(session.folder().scratch()),
            host.environment(),
            host.progress());
    lab.scheduler();
    lab.endStrays();
    Disk.delete(lab.scratch().resolve("built"));
    Disk.copy(host.bundle().path("scripts"), lab.tools());
    Disk.copy(host.bundle().path("templates/recipes"), lab.tools().resolve("recipes"));
    report = Stage9Deliver.open(session);
    environment = new Environment(session, lab);
    targetWatch = new TargetWatch(session);
  }

  void begin(int number, String title) {
    stage = number;
    record(new Event.StageBegan(number));
    session.host().progress().accept("Stage " + number + ": " + title);
  }

  /** Runs a stage on each selected seam that has been neither removed nor held up. */
  void eachSeam(int number, String title, Consumer<Seam> step) {
    List<Seam> open =
        evaluation().selected().stream()
            .filter(each -> each.removal().isEmpty() && !each.measuredEndToEnd())
            .filter(
                each ->
                    IntStream.rangeClosed(number + 1, 7)
                        .noneMatch(later -> SweepJob.isSubmitted(this, SweepJob.name(each, later))))
            .map(SeamWork::seam)
            .filter(
                seam ->
                    gaps.stream()
                        .noneMatch(gap -> gap.seam().isEmpty() || gap.seam().equals(seam.id())))
            .toList();
    if (!open.isEmpty()) {
      begin(number, title);
      Map<String, Seam> byId = open.stream().collect(Collectors.toMap(Seam::id, seam -> seam));
      untilDone(
          open.stream().map(Seam::id).toList(), id -> step.accept(requireNonNull(byId.get(id))));
    }
  }

  /** Attempts a step for each seam, and again for those whose jobs had to be waited for. */
  void untilDone(List<String> seams, Consumer<String> step) {
    Map<String, Path> jobs = new LinkedHashMap<>();
    for (String seam : seams) {
      try {
        attempt(seam, () -> step.accept(seam));
      } catch (Waiting waiting) {
        jobs.put(seam, waiting.job);
      }
    }
    if (!jobs.isEmpty()) {
      Duration patience =
          Duration.ofSeconds(plan().number(Plan.Part.WAIT).orElse(Integer.MAX_VALUE));
      if (!lab.scheduler().await(List.copyOf(jobs.values()), patience)) {
        throw new Paused();
      }
      untilDone(List.copyOf(jobs.keySet()), step);
    }
  }

  /** The seams in the evaluation whose baselines have been measured. */
  List<SeamWork> measured() {
    return evaluation().selected().stream()
        .filter(seam -> seam.removal().isEmpty() && seam.baselinesMeasured())
        .toList();
  }

  /**
   * One sweep's part of what is left of the budget, if each open seam has so many still to come.
   */
  Optional<Double> allowance(int sweepsPerSeam) {
    long open =
        evaluation().selected().stream()
            .filter(seam -> seam.removal().isEmpty() && !seam.measuredEndToEnd())
            .count();
    double spent = (System.nanoTime() - startedNanos) / 1e9;
    return plan()
        .number(Plan.Part.BUDGET)
        .map(budget -> Math.max(0, budget - spent) / (double) Math.max(1, open * sweepsPerSeam));
  }

  /** Runs a step, and notes what it lacks as a gap of the seam, or of every seam for "". */
  void attempt(String seam, Runnable step) {
    try {
      step.run();
    } catch (Lacking lacking) {
      lack(lacking.artifact, seam, String.valueOf(lacking.getMessage()));
    } catch (PythonSide.NoReply | Scheduler.JobLost crashed) {
      lack(Gap.Artifact.MEASUREMENT, seam, String.valueOf(crashed.getMessage()));
    }
  }

  void lack(Gap.Artifact artifact, String seam, String detail) {
    gaps.add(new Gap(artifact, stage, seam, detail));
  }

  List<Gap> gaps() {
    return gaps;
  }

  void say(String progress) {
    session.host().progress().accept("  " + progress);
  }

  void record(Event event) {
    session.record(event);
  }

  Evaluation evaluation() {
    return session.evaluation();
  }

  SeamWork on(Seam seam) {
    return evaluation().work(seam);
  }

  Session session() {
    return session;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Environment environment() {
    return environment;
  }

  ReportDirectory report() {
    return report;
  }

  Recipes recipes() {
    return Recipes.of(session.host().bundle());
  }

  Copies copies() {
    return new Copies(this, lab.scratch());
  }

  /** The recipe as the Python side can read it. */
  String recipeFolder(String name) {
    return lab.tools().resolve("recipes").resolve(name).toString();
  }

  /** Writes a new file under {@code results/}, with no folder of this machine in it. */
  String saveJson(String stem, String suffix, Object content) {
    return report.addResult(
        stem, suffix, Json.pretty(session.placeholders().hide(Json.tree(content))));
  }

  String saveRecords(String stem, List<? extends JsonNode> records) {
    return report.addResult(
        stem,
        ".jsonl",
        records.stream().map(each -> session.placeholders().hide(each) + "\n").collect(joining()));
  }

  /** {@code b1} and so on, as the start of a file's name. */
  String fileStem(Seam seam) {
    return "b" + on(seam).number();
  }

  /** Commands come from the approval itself, so nothing else can be run by mistake. */
  Plan plan() {
    return lab.authorization().scope().plan();
  }

  Lab lab() {
    return lab;
  }

  TargetWatch targetWatch() {
    return targetWatch;
  }

  @Override
  public void close() {
    lab.scheduler().close();
  }
}
