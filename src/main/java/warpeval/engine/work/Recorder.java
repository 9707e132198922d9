package warpeval.engine.work;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import warpeval.engine.session.Session;
import warpeval.io.Json;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.measured.Census;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Seam;
import warpeval.report.directory.ReportDirectory;

/** The journal of approved work, the files that it names, and what the user is told meanwhile. */
public final class Recorder {
  private final Session session;
  private final ReportDirectory report;
  private final Workspace workspace;

  public Recorder(Session session, ReportDirectory report, Workspace workspace) {
    this.session = session;
    this.report = report;
    this.workspace = workspace;
  }

  public Evaluation evaluation() {
    return session.evaluation();
  }

  public SeamState on(Seam seam) {
    return evaluation().of(seam);
  }

  public Census census() {
    return evaluation().census().orElseThrow();
  }

  public Census.Stage callsOf(Seam seam) {
    return census().stage(seam).orElseThrow();
  }

  /** Commands come from the approval itself, so nothing else can be run by mistake. */
  public Plan plan() {
    return workspace.authorization().scope().plan();
  }

  public void beginStage(int number, String title) {
    record(new Event.StageBegan(number));
    session.host().progress().accept("Stage " + number + ": " + title);
  }

  public void record(Event... events) {
    session.record(events);
  }

  public void recordChange(Event... events) {
    session.recordChange(events);
  }

  public void recordFailure(Seam seam, Route route, String check) {
    Route failed = route.failedOn(check);
    say(failed.note());
    record(new Event.SolutionSettled(seam.id(), failed));
  }

  public void say(String progress) {
    workspace.say(progress);
  }

  /** Writes a new file under {@code results/}, with nothing private in it. */
  public String saveJson(String stem, String suffix, Object content) {
    return report.addResult(
        stem, suffix, Json.pretty(session.placeholders().hide(Json.tree(content))));
  }

  /** {@code validate} holds the file to the schema of the operation that it names. */
  public String saveReply(String stem, String operation, Object reply) {
    return saveJson(
        stem,
        ".json",
        Json.MAPPER
            .createObjectNode()
            .put("operation", operation)
            .setAll((ObjectNode) Json.tree(reply)));
  }

  public String saveRecords(String stem, List<? extends JsonNode> records) {
    return report.addResult(
        stem,
        ".jsonl",
        records.stream().map(each -> session.placeholders().hide(each) + "\n").collect(joining()));
  }
}
