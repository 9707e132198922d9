package warpeval.measure.python;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import warpeval.io.Disk;
import warpeval.io.FullDisk;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.measure.environments.Interpreter;
import warpeval.measure.process.Finished;
import warpeval.measure.workspace.Workspace;

/** Asks the Python side one question in a fresh process. */
public record PythonSide(Interpreter interpreter) {
  public static final String REQUEST = "request.json";
  public static final String REPLY = "reply.json";

  /** The process died without answering. */
  public static final class NoReply extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NoReply(String message) {
      super(message);
    }
  }

  public <R> R ask(Request<R> request) {
    return ask(request, interpreter.workspace().scratch(), Map.of());
  }

  public <R> R ask(Request<R> request, Path directory, Map<String, String> variables) {
    return ask(
        request,
        (folder, arguments) ->
            interpreter.run(interpreter.job(folder, arguments, directory, variables)));
  }

  /** For a question that any host can answer, so that it waits in no cluster's queue. */
  public <R> R askHere(Request<R> request) {
    Workspace workspace = interpreter.workspace();
    return ask(
        request,
        (folder, arguments) ->
            workspace.runHere(
                interpreter.ownJob(folder, arguments, workspace.scratch(), Map.of())));
  }

  private <R> R ask(Request<R> request, BiFunction<Path, List<String>, Finished> run) {
    Path folder = interpreter.workspace().newRun(request.operation());
    Path reply = folder.resolve(REPLY);
    Finished finished =
        run.apply(
            folder,
            List.of("-m", "warp_eval", write(folder, request).toString(), reply.toString()));
    if (!finished.ok() || !Files.exists(reply)) {
      throw new NoReply("the " + request.operation() + " step ended with " + finished.failure());
    }
    return read(reply, request.operation(), request.replyType());
  }

  public static Path write(Path folder, Request<?> request) {
    Path file = folder.resolve(REQUEST);
    JsonNode fields = ((ObjectNode) Json.tree(request)).put("operation", request.operation());
    Disk.write(
        file,
        Json.pretty(Schemas.require("operations/" + request.operation() + "-request", fields)));
    return file;
  }

  public static <R> R read(Path reply, String operation, Class<R> type) {
    if (FullDisk.isNamedIn(Disk.text(reply))) {
      throw FullDisk.at("the place that " + reply + " names");
    }
    return Json.as(Schemas.require("operations/" + operation + "-reply", Disk.json(reply)), type);
  }
}
