package warpeval.engine;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.measure.Lab;
import warpeval.measure.PythonSide;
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
final class Work {
  private final Session session;
  private final Snapshot snapshot;
  private final Lab lab;
  private final ReportDirectory report;
  private final Environment environment;
  private final List<Gap> gaps = new ArrayList<>();
  private int stage;

  /** Ends the work on a seam, or on all of them, for want of one artifact. */
  static final class Lacking extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final Gap.Artifact artifact;

    Lacking(Gap.Artifact artifact, String detail) {
      super(detail);
      this.artifact = artifact;
    }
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
            host.environment());
    Disk.copy(host.bundle().path("scripts"), lab.tools());
    Disk.copy(host.bundle().path("templates/recipes"), lab.tools().resolve("recipes"));
    report = Stage9Deliver.open(session);
    environment = new Environment(session, lab);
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
            .map(SeamWork::seam)
            .filter(
                seam ->
                    gaps.stream()
                        .noneMatch(gap -> gap.seam().isEmpty() || gap.seam().equals(seam.id())))
            .toList();
    if (!open.isEmpty()) {
      begin(number, title);
      open.forEach(seam -> attempt(seam.id(), () -> step.accept(seam)));
    }
  }

  /** Runs a step, and notes what it lacks as a gap of the seam, or of every seam for "". */
  void attempt(String seam, Runnable step) {
    try {
      step.run();
    } catch (Lacking lacking) {
      lack(lacking.artifact, seam, String.valueOf(lacking.getMessage()));
    } catch (PythonSide.NoReply crashed) {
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
}
