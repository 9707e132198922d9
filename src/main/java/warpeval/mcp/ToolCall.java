package warpeval.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.commands.Engine;
import warpeval.engine.commands.ModelCommands;
import warpeval.engine.session.Host;
import warpeval.engine.session.Status;
import warpeval.io.HostError;
import warpeval.io.Json;
import warpeval.io.UserError;

/** What every tool has at hand: its arguments, the engine, and a way to ask the person. */
final class ToolCall implements AutoCloseable {
  private static final int MOST_SEAMS = 25;
  private static final int SECONDS_TO_WAIT = 3;

  final Host host;
  final Engine engine;
  final Person person;
  final JsonNode arguments;
  private final Map<String, Lock> evaluations;
  private final List<Lock> held = new ArrayList<>();

  ToolCall(Host host, JsonNode arguments, Person person, Map<String, Lock> evaluations) {
    this.host = host;
    this.arguments = arguments;
    this.person = person;
    this.evaluations = evaluations;
    engine = new Engine(host);
  }

  String text(String name) {
    return arguments.path(name).asText();
  }

  @Nullable String textOrNull(String name) {
    return arguments.path(name).textValue();
  }

  Path path(String name) {
    return noChoices().resolve(text(name));
  }

  @Nullable Path pathOrNull(String name) {
    return arguments.has(name) ? path(name) : null;
  }

  Choices noChoices() {
    return Choices.none(host.workingDirectory());
  }

  Choices choice(Choice choice, List<String> values) {
    return new Choices(Map.of(choice, values), host.workingDirectory(), null);
  }

  String id() {
    return engine.find(textOrNull("id"));
  }

  /** Keeps other calls from changing the evaluation between a question and its answer. */
  @SuppressWarnings("LockNotBeforeTry") // It is released in close().
  ModelCommands claim(String id) {
    Lock lock = evaluations.computeIfAbsent(id, any -> new ReentrantLock());
    try {
      if (!lock.tryLock(SECONDS_TO_WAIT, TimeUnit.SECONDS)) {
        throw new UserError(
            "Another call is working on this evaluation, or waiting for the person. `status` shows"
                + " where it stands.");
      }
    } catch (InterruptedException cancelled) {
      throw new HostError("Cancelled.", cancelled);
    }
    held.add(lock);
    return new ModelCommands(host, id);
  }

  /** A large target has thousands of seams, which would fill a model's context. */
  static JsonNode shortened(Status status) {
    var document = (ObjectNode) Json.tree(status);
    document.set("seams", Json.tree(status.seams().stream().limit(MOST_SEAMS).toList()));
    return document.put("seams_left_out", Math.max(0, status.seams().size() - MOST_SEAMS));
  }

  @Override
  public void close() {
    held.forEach(Lock::unlock);
  }
}
