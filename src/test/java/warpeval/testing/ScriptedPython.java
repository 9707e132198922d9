package warpeval.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.engine.messages.BindRequest;
import warpeval.engine.messages.CompileRequest;
import warpeval.engine.messages.DeviceRequest;
import warpeval.engine.messages.InterpreterRequest;
import warpeval.engine.messages.PatchRequest;
import warpeval.engine.messages.RecordsRequest;
import warpeval.engine.messages.ReplayRequest;
import warpeval.engine.messages.RunsRequest;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.process.Runner;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.contract.RunCoverage;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Authorization;
import warpeval.verdict.Scores;

/**
 * Answers the engine's requests from a script, and starts no process. The engine holds each answer
 * to the schema that it holds Python's to.
 */
record ScriptedPython(Script script) implements Runner {
  private static final int OUTPUTS = 10;

  @Override
  public int run(Authorization authorization, Job job) {
    Disk.write(job.log(), "");
    Path file = job.log().resolveSibling(PythonSide.REQUEST);
    if (ScriptedSweeps.isSweep(job)) {
      return new ScriptedSweeps(script).run(job);
    }
    if (!Files.exists(file)) {
      return 0;
    }
    JsonNode request = Disk.json(file);
    ScriptedSweeps.write(file.resolveSibling(PythonSide.REPLY), answer(request, job.environment()));
    boolean isTheCheck = Disk.name(file.getParent()).endsWith("-check");
    return isTheCheck && script.failingTheCheck.contains(Disk.name(job.directory())) ? 1 : 0;
  }

  private Object answer(JsonNode request, Map<String, String> variables) {
    String operation = request.path("operation").asText();
    return switch (operation) {
      case "interpreter" -> interpreter(variables);
      case "gpu" ->
          script.hasGpu ? new WarpRelease.Gpu("13.0", "9.0") : new WarpRelease.Gpu(null, null);
      case "device" ->
          new DeviceRequest.Reply(script.hasGpu ? Script.GPU : null, null, 1 << 30, 1 << 30);
      case "workload" -> new ScriptedPasses(script).reply(request, variables);
      case "records" ->
          new RecordsRequest.Reply(
              request.path("subjects").valueStream().map(ScriptedPython::rawRecord).toList());
      case "replay" ->
          new ReplayRequest.Reply(
              null,
              List.of(0),
              "points: float64[300, 3]",
              "int64[5, 2]",
              false,
              0,
              List.of(),
              0,
              List.of(),
              false);
      case "bind" ->
          new BindRequest.Reply(
              stage(request).fitsARecipe ? neighbours() : null, Map.of(), List.of());
      case "lower" -> lower(stage(request), Path.of(request.path("folder").asText()));
      case "patch" -> patch(request);
      case "compile" -> new CompileRequest.Reply(100, 100, 1, null);
      case "audit" -> audit(Disk.name(Path.of(request.path("root").asText())));
      case "runs" ->
          new RunsRequest.Reply(
              new RunCoverage(1, 0, 0, 0, 0, false, false, null), List.of(), 1, List.of());
      default -> throw new AssertionError("no script answers " + operation);
    };
  }

  private Script.Stage stage(JsonNode request) {
    return script.stages.values().stream()
        .filter(stage -> request.path("store").asText().endsWith(Hashes.brief(stage.id)))
        .findFirst()
        .orElseThrow();
  }

  private static InterpreterRequest.Reply interpreter(Map<String, String> variables) {
    Map<String, Object> env =
        new HashMap<>(
            Map.of(
                "python",
                "3.12.0",
                "os",
                "none",
                "cores",
                2,
                "threads",
                Map.of(),
                "versions",
                Map.of(),
                "host",
                Hashes.brief(variables.get("WARP_EVAL_HOME")),
                "commit",
                variables.get("WARP_EVAL_COMMIT")));
    env.put("gpu", null);
    env.put("driver", null);
    return new InterpreterRequest.Reply(
        env,
        Map.of(
            "numpy",
            "2.0.0",
            "scipy",
            "1.15.0",
            "warp-lang",
            WarpRelease.CURRENT,
            "nvidia-ml-py",
            "13.0"),
        "none");
  }

  private static JsonNode rawRecord(JsonNode subject) {
    ObjectNode record =
        RawRecords.of(
            subject.path("case").asText(),
            subject.path("samples_s").valueStream().map(JsonNode::asDouble).toList(),
            subject.hasNonNull("peak_bytes")
                ? Long.valueOf(subject.path("peak_bytes").asLong())
                : null,
            Map.of());
    if (subject.path("role").asText().equals("warp")) {
      RawRecords.onWarp(record, Script.GPU);
    }
    record.set("env", subject.path("env"));
    return record.setAll((ObjectNode) subject.path("details"));
  }

  private static Binding neighbours() {
    return new Binding(
        "radius-neighbours",
        Map.of("points", new Binding.Role(List.of("positions"), "array", "float64", 2, null)),
        Map.of("images", "none", "reach", "radius", "order", "by index"),
        Map.of(),
        new Tolerance(0, 0),
        List.of(new Binding.Size("points", 300)),
        OUTPUTS,
        0,
        0,
        null,
        List.of());
  }

  private static Lowering lower(Script.Stage stage, Path folder) {
    if (stage.backEnds.isEmpty()) {
      return new Lowering(
          new Lowering.Remark(stage.seam().path(), 1, "the script says so"),
          List.of(),
          0,
          null,
          List.of(),
          List.of(),
          Map.of(),
          false);
    }
    Map<String, Lowering.Printed> printed = new HashMap<>();
    for (BackEnd each : stage.backEnds) {
      Disk.write(folder.resolve(each.word() + ".py"), "");
      Disk.write(folder.resolve(each.word() + "-mutant.py"), "");
      printed.put(each.word(), new Lowering.Printed(null, "one value is changed"));
    }
    return new Lowering(null, List.of(), 1, null, List.of(), List.of(), printed, false);
  }

  private static PatchRequest.Reply patch(JsonNode request) {
    Path file = Path.of(request.path("folder").asText(), request.at("/seam/path").asText());
    String route = request.at("/route/route").asText();
    String module =
        "_" + request.at("/seam/symbol").asText() + "_" + route.replace('-', '_') + ".py";
    List<String> lines = new ArrayList<>(Disk.text(file).lines().toList());
    lines.add(request.at("/seam/line").asInt() - 1, "# " + route);
    Disk.write(file, String.join("\n", lines) + "\n");
    Disk.write(file.resolveSibling(module), "def serve(call):\n    return NotImplemented\n");
    return new PatchRequest.Reply(module);
  }

  /** A copy is named for its route. */
  private Scores audit(String copy) {
    List<Integer> wrong =
        copy.equals("mutant") || script.wrong.contains(copy) ? List.of(0) : List.of();
    List<String> none = List.of();
    List<Scores.Case> cases =
        Stream.of(Scores.REAL, "made up")
            .map(
                kind ->
                    new Scores.Case(
                        kind, kind, true, 0, none, null, OUTPUTS, wrong, none, 0, none, false, true,
                        false))
            .toList();
    var traits = new Scores.Traits(List.of(), none, false, none, none, none, none, none, false);
    return new Scores(
        cases,
        0,
        Route.isWarp(copy) ? List.of(Script.GPU.alias()) : none,
        none,
        traits,
        null,
        null);
  }
}
