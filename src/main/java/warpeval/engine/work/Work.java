package warpeval.engine.work;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.SourceFile;
import warpeval.measure.lab.Lab;
import warpeval.measure.process.Scheduler;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.state.SeamWork;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.report.directory.ReportDirectory;
import warpeval.solutions.Recipes;

/** What the measured stages share during one command, and the gaps that they have met. */
public final class Work implements AutoCloseable {
  /** Stands for a seam in a gap that holds up all of them. */
  public static final String EVERY_SEAM = "";

  private final Session session;
  private final Snapshot snapshot;
  private final Lab lab;
  private final ReportDirectory report;
  private final Environment environment;
  private final List<Gap> gaps = new ArrayList<>();
  private final TargetWatch targetWatch;
  private final long startedNanos = System.nanoTime();
  private int stage;

  public Work(Session session, Snapshot snapshot) {
    this.session = session;
    this.snapshot = snapshot;
    Host host = session.host();
    lab =
        new Lab(
            evaluation().authorization().orElseThrow(),
            host.runner(),
            Disk.folder(session.folder().scratch()),
            Path.of(session.folder().places().repo()),
            host.environment(),
            host.progress());
    lab.endStrays();
    Disk.delete(lab.scratch().resolve("built"));
    Disk.copy(host.bundle().path("scripts"), lab.tools());
    Disk.copy(host.bundle().path("templates/recipes"), lab.tools().resolve("recipes"));
    SourceFile.provide(lab.scratch(), snapshot.paths(), snapshot::read);
    report = session.report().open();
    environment = new Environment(session, lab, snapshot);
    targetWatch = new TargetWatch(session);
    // A cluster that cannot be reached is said before any work, not after the installs.
    lab.scheduler();
  }

  public void begin(int number, String title) {
    stage = number;
    record(new Event.StageBegan(number));
    session.host().progress().accept("Stage " + number + ": " + title);
  }

  /**
   * One sweep's part of what is left of the budget, if each open seam has so many still to come.
   */
  public Optional<Double> allowance(int sweepsPerSeam) {
    return plan().number(Plan.Part.BUDGET).map(budget -> partOf(budget, sweepsPerSeam));
  }

  /** The same under the usual pace. A cluster has none, since its queue takes what it takes. */
  public Optional<Double> usualAllowance() {
    double run = evaluation().census().orElseThrow().whole().seconds();
    double limit = Pace.usualLimit(run, evaluation().unfinished().size()) + lab.secondsAside();
    return lab.onCluster() ? Optional.empty() : Optional.of(partOf(limit, 1));
  }

  private double partOf(double limit, int sweepsPerSeam) {
    double spent = (System.nanoTime() - startedNanos) / 1e9;
    int sweeps = evaluation().unfinished().size() * sweepsPerSeam;
    return Math.max(0, limit - spent) / Math.max(1, sweeps);
  }

  /** Runs a step, and notes what it lacks as a gap of the seam. */
  public void attempt(String seam, Runnable step) {
    try {
      step.run();
    } catch (Lacking lacking) {
      gaps.add(lacking.asGap(stage, seam));
    } catch (PythonSide.NoReply | Scheduler.JobLost crashed) {
      lack(Gap.Artifact.MEASUREMENT, seam, String.valueOf(crashed.getMessage()));
    }
  }

  public void lack(Gap.Artifact artifact, String seam, String detail) {
    gaps.add(new Gap(artifact, stage, seam, detail, null));
  }

  public List<Gap> gaps() {
    return gaps;
  }

  public boolean isHeldUp(Seam seam) {
    return gaps.stream().anyMatch(gap -> List.of(EVERY_SEAM, seam.id()).contains(gap.seam()));
  }

  public void say(String progress) {
    lab.say(progress);
  }

  public void record(Event... events) {
    session.record(events);
  }

  public Evaluation evaluation() {
    return session.evaluation();
  }

  public SeamWork on(Seam seam) {
    return evaluation().work(seam);
  }

  public Session session() {
    return session;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public Environment environment() {
    return environment;
  }

  public ReportDirectory report() {
    return report;
  }

  public Recipes recipes() {
    return Recipes.of(session.host().bundle());
  }

  public Copies copies() {
    return new Copies(this, lab.scratch());
  }

  /** The recipe as the Python side can read it. */
  public String recipeFolder(String name) {
    return lab.tools().resolve("recipes").resolve(name).toString();
  }

  /** Writes a new file under {@code results/}, with nothing private in it. */
  public String saveJson(String stem, String suffix, Object content) {
    return report.addResult(
        stem, suffix, Json.pretty(session.placeholders().hide(Json.tree(content))));
  }

  public String saveRecords(String stem, List<? extends JsonNode> records) {
    return report.addResult(
        stem,
        ".jsonl",
        records.stream().map(each -> session.placeholders().hide(each) + "\n").collect(joining()));
  }

  /** Commands come from the approval itself, so nothing else can be run by mistake. */
  public Plan plan() {
    return lab.authorization().scope().plan();
  }

  public Lab lab() {
    return lab;
  }

  public TargetWatch targetWatch() {
    return targetWatch;
  }

  @Override
  public void close() {
    lab.scheduler().close();
  }
}
