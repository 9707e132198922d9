package warpeval.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.measure.process.Runner;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.measured.Census;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;

/** Stands in for a sweep's job, and starts no process. Its figures are made up from the census. */
record ScriptedSweeps(Script script) {
  static boolean isSweep(Runner.Job job) {
    return job.command().contains("warp_eval.sweep.batch");
  }

  /** For a real program, whose seams cost what they were measured to. */
  static ScriptedSweeps after(Runner.Job job) {
    Census census = evaluationOf(job).census().orElseThrow();
    var script = new Script();
    census
        .stages()
        .forEach(stage -> script.calls(stage.seam(), stage.calls(), stage.inclusiveSeconds()));
    return new ScriptedSweeps(script.sleeps(census.whole().seconds() / 10));
  }

  int run(Runner.Job job) {
    Evaluation evaluation = evaluationOf(job);
    Map<String, Object> env = evaluation.last(Event.EnvironmentReady.class).orElseThrow().env();
    for (JsonNode step : Disk.json(job.directory().resolve("plan.json")).path("steps")) {
      Path log = Path.of(step.path("log").asText());
      List<String> command = step.path("command").valueStream().map(JsonNode::asText).toList();
      if (command.contains("warp_eval.sweep.which_gpu")) {
        write(log.resolveSibling("device.json"), Script.GPU);
      } else if (command.contains("--captures")) {
        SeamState seam =
            evaluation.selected().stream()
                .filter(each -> Disk.name(job.directory()).startsWith(each.fileStem() + "-"))
                .findFirst()
                .orElseThrow();
        String lines =
            command.subList(command.indexOf("--memory-cap") + 2, command.size()).stream()
                .filter(word -> !word.startsWith("--"))
                .map(route -> warmCase(seam, route, env) + "\n")
                .collect(joining());
        Disk.write(log.resolveSibling("records.jsonl"), lines);
      } else {
        Map<String, String> variables =
            step.path("variables")
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().asText()));
        write(
            log.resolveSibling(PythonSide.REPLY),
            new ScriptedPasses(script)
                .reply(Disk.json(log.resolveSibling(PythonSide.REQUEST)), variables));
      }
      write(
          log.resolveSibling("ending.json"),
          Map.of("status", 0, "seconds", 1, "left_out", false, "env", env));
    }
    write(job.directory().resolve("done.json"), Map.of());
    return 0;
  }

  private JsonNode warmCase(SeamState seam, String route, Map<String, Object> env) {
    Script.Stage stage = script.stages.get(seam.seam().id());
    double seconds = stage.secondsOn(route) / (double) stage.calls;
    ObjectNode record =
        RawRecords.of(route, List.of(seconds, seconds, seconds), Script.PEAK_BYTES, env);
    seam.capture().stream()
        .flatMap(capture -> capture.timedSizes().stream())
        .findFirst()
        .ifPresent(leading -> record.set("in_the_run", Json.tree(leading)));
    if (Route.isWarp(route)) {
      RawRecords.onWarp(record, Script.GPU);
      record.putObject("null_test").put("scale", 4).put("observed_ratio", 4.0).put("pass", true);
      record.putObject("device").put("process_mb", 1.0).put("process_bytes", 1_000_000);
    }
    return script.crashingWhenTimed.contains(route) ? record.put("error", "exit status 1") : record;
  }

  private static Evaluation evaluationOf(Runner.Job job) {
    return Journal.read(
        new EvaluationFolder(job.directory().resolve("../../..").normalize()).journal());
  }

  static void write(Path file, Object content) {
    Disk.write(file, Json.pretty(content));
  }
}
