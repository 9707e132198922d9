package warpeval.engine;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  /** Stands for a seam in a gap that holds up all of them. */
  static final String EVERY_SEAM = "";

  private final Session session;
  private final Snapshot snapshot;
  private final Lab lab;
  private final ReportDirectory report;
  private final Environment environment;
  private final List<Gap> gaps = new ArrayList<>();
  private final TargetWatch targetWatch;
  private final long startedNanos = System.nanoTime();
  private int stage;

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
    lab.endStrays();
    Disk.delete(lab.scratch().resolve("built"));
    Disk.copy(host.bundle().path("scripts"), lab.tools());
    Disk.copy(host.bundle().path("templates/recipes"), lab.tools().resolve("recipes"));
    report = session.report().open();
    environment = new Environment(session, lab);
    targetWatch = new TargetWatch(session);
    // A cluster that cannot be reached is said before any work, not after the installs.
    lab.scheduler();
  }

  void begin(int number, String title) {
    stage = number;
    record(new Event.StageBegan(number));
    session.host().progress().accept("Stage " + number + ": " + title);
  }

  /**
   * One sweep's part of what is left of the budget, if each open seam has so many still to come.
   */
  Optional<Double> allowance(int sweepsPerSeam) {
    int open = evaluation().unfinished().size();
    double spent = (System.nanoTime() - startedNanos) / 1e9;
    return plan()
        .number(Plan.Part.BUDGET)
        .map(budget -> Math.max(0, budget - spent) / (double) Math.max(1, open * sweepsPerSeam));
  }

  /** Runs a step, and notes what it lacks as a gap of the seam. */
  void attempt(String seam, Runnable step) {
    try {
      step.run();
    } catch (Lacking lacking) {
      lack(lacking.artifact(), seam, String.valueOf(lacking.getMessage()));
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

  boolean isHeldUp(Seam seam) {
    return gaps.stream().anyMatch(gap -> List.of(EVERY_SEAM, seam.id()).contains(gap.seam()));
  }

  void say(String progress) {
    lab.say(progress);
  }

  void record(Event... events) {
    session.record(events);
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
