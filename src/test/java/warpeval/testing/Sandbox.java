package warpeval.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.cli.Cli;
import warpeval.cli.Terminal;
import warpeval.engine.session.Host;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.StateFolder;
import warpeval.measure.process.LocalRunner;
import warpeval.measure.process.Runner;
import warpeval.protocol.state.Evaluation;

/** A user's folder and state folder, and the command line run in them within this process. */
public final class Sandbox {
  public static final Path PROJECT = Path.of("").toAbsolutePath();
  public static final String PYTHON = PROJECT.resolve(".venv/bin/python").toString();
  public static final String ALL_PAIRS =
      """
      import numpy as np


      def close_pairs(positions, cutoff):
          offsets = positions[:, None, :] - positions[None, :, :]
          distances = np.sqrt((offsets**2).sum(axis=-1))
          return np.argwhere(np.triu(distances < cutoff, k=1))
      """;

  public final Path folder;
  public final Path repo;
  public final List<Runner.Job> jobs = new ArrayList<>();
  public final Map<String, String> environment = new HashMap<>(System.getenv());
  public Runner runner = new LocalRunner();
  public Bundle bundle = Bundle.shipped();
  public boolean admitsTestDouble;
  public String keyboard;

  /** What one command did. */
  public record Result(int exit, String out, String err) {
    public JsonNode json() {
      return Disk.unchecked(() -> Json.MAPPER.readTree(out));
    }
  }

  public Sandbox(Path root) {
    Path real = Disk.unchecked(() -> Disk.folder(root).toRealPath());
    folder = Disk.folder(real.resolve("my work"));
    repo = folder.resolve("sim");
    environment.put("WARP_EVAL_HOME", real.resolve("state folder").toString());
    environment.keySet().removeAll(List.of("VIRTUAL_ENV", "CONDA_PREFIX"));
    environment.put("GPU_LOCK", real.resolve("gpu.lock").toString());
    environment.put("CUDA_VISIBLE_DEVICES", "");
    // Shared, so that NumPy and the kernels are not compiled again for every test.
    environment.put("PYTHONPYCACHEPREFIX", PROJECT.resolve("target/test-bytecode").toString());
    environment.put("WARP_CACHE_PATH", PROJECT.resolve("target/test-kernels").toString());
  }

  /** Puts the pretend CUDA device on Python's path. The engine admits it only if told to here. */
  public Sandbox withCudaDouble(boolean admitted) {
    environment.put("PYTHONPATH", PROJECT.resolve("src/test/python/cuda_double").toString());
    environment.remove("CUDA_VISIBLE_DEVICES");
    admitsTestDouble = admitted;
    return this;
  }

  /** Writes a file of the target. */
  public Sandbox file(String path, String text) {
    Disk.write(repo.resolve(path), text);
    return this;
  }

  public Sandbox withCandidate() {
    return file("contacts.py", ALL_PAIRS);
  }

  public Sandbox withDemo() {
    Disk.copy(Bundle.shipped().path("examples/particles"), repo);
    return this;
  }

  public Sandbox commit() {
    Programs.git(repo, "init", "-q");
    Programs.git(repo, "add", "-A");
    Programs.git(repo, "commit", "-q", "--allow-empty", "-m", "work");
    return this;
  }

  public Result run(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    var terminal =
        new Terminal(
            new PrintWriter(out, true),
            new PrintWriter(err, true),
            keyboard == null ? null : new BufferedReader(new StringReader(keyboard)));
    int exit = Cli.run(host(terminal::progress), terminal, arguments);
    return new Result(exit, out.toString(), err.toString());
  }

  public Host host(Consumer<String> progress) {
    Runner recording =
        (authorization, job) -> {
          jobs.add(job);
          return runner.run(authorization, job);
        };
    return new Host(
        folder,
        Path.of(System.getProperty("user.home")),
        environment,
        "warp-eval",
        Clock.systemUTC(),
        bundle,
        recording,
        false,
        admitsTestDouble,
        progress);
  }

  /** The status document of a command that must succeed. */
  public JsonNode json(String... arguments) {
    Result result = run(with(List.of(arguments), "--json"));
    assertThat(result.exit()).as(result.err()).isZero();
    return result.json();
  }

  /** Starts on the target, with the usual value for each option that is not given. */
  public JsonNode start(String... options) {
    return json(startCommand(options));
  }

  public static String[] startCommand(String... options) {
    Stream<String> usual =
        Map.of(
                "--intent",
                "any",
                "--python",
                PYTHON,
                "--workload",
                "python run.py",
                "--budget",
                "1s")
            .entrySet()
            .stream()
            .filter(option -> !List.of(options).contains(option.getKey()))
            .map(option -> option.getKey() + "=" + option.getValue());
    return Stream.of(Stream.of("start", "sim"), usual, Stream.of(options))
        .flatMap(words -> words)
        .toArray(String[]::new);
  }

  public JsonNode evaluate(String... options) {
    start(options);
    return json("authorize");
  }

  public JsonNode evaluateWithNoBudget(String seam) {
    commit();
    json(
        Stream.of(
                startCommand("--intent", "optional", "--seam", seam, "--fact", "representative=no"))
            .filter(word -> !word.startsWith("--budget"))
            .toArray(String[]::new));
    return json("authorize");
  }

  public static String[] with(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }

  /** From now on the script that this returns answers in Python's place. */
  public Script scripted() {
    var script = new Script();
    runner = new ScriptedPython(script);
    admitsTestDouble = true;
    return script;
  }

  /** Python runs every check, and only the sweeps that are named, as in {@code b1-stage7}. */
  public Sandbox timingOnly(String... sweeps) {
    Runner real = runner;
    runner =
        (authorization, job) ->
            ScriptedSweeps.isSweep(job)
                    && Stream.of(sweeps).noneMatch(Disk.name(job.directory())::startsWith)
                ? ScriptedSweeps.after(job).run(job)
                : real.run(authorization, job);
    return this;
  }

  public Sandbox withScriptedSweeps() {
    return timingOnly();
  }

  /** Leaves out routes that other tests cover. */
  public void waive(String... routes) {
    for (String route : routes) {
      json("waive", route, "--say", "Other tests cover it.");
    }
  }

  /** Every job fails at once, so that approved work gets as far as it can without Python. */
  public Sandbox withoutProcesses() {
    runner =
        (authorization, job) -> {
          Disk.write(job.log(), "");
          return 1;
        };
    return this;
  }

  /** A host that has no namespaces to give: each command runs as it is, and the probe fails. */
  public Sandbox withoutShield() {
    Runner real = runner;
    runner =
        (authorization, job) -> {
          if (Disk.name(job.directory()).endsWith("-shield")) {
            return 1;
          }
          List<String> command = new ArrayList<>(job.command());
          if (command.contains("-ISB")) {
            command.subList(command.indexOf("-ISB") - 1, command.indexOf("--") + 1).clear();
          }
          return real.run(authorization, job.running(command));
        };
    return this;
  }

  public StateFolder stateFolder() {
    return new StateFolder(Path.of(environment.get("WARP_EVAL_HOME")));
  }

  /** The evaluation last started here. */
  public EvaluationFolder evaluationFolder() {
    return stateFolder().startedFrom(folder);
  }

  public void assertValid() {
    assertThat(run("validate", "warp-evaluation-report").out()).endsWith("The report is valid.\n");
  }

  public String state(String... arguments) {
    return json(arguments).path("state").asText();
  }

  /** The one message of a command that must be refused as bad input. */
  public String refusal(String... arguments) {
    Result result = run(arguments);
    assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines()).hasSize(1);
    return result.err();
  }

  public Path report() {
    return folder.resolve("warp-evaluation-report");
  }

  public String markdown() {
    return markdownIn("warp-evaluation-report");
  }

  public String markdownIn(String directory) {
    return Disk.text(folder.resolve(directory).resolve("warp-evaluation-report.md"));
  }

  public Evaluation evaluation() {
    return Journal.read(report().resolve("results/journal.jsonl"));
  }

  /** Every file and folder of the target, git's included, with its time and content. */
  public Map<String, String> targetState() {
    return stateOf(repo);
  }

  public static Map<String, String> stateOf(Path root) {
    try (Stream<Path> entries = Files.walk(root)) {
      return entries.collect(
          Collectors.toMap(
              Path::toString,
              path ->
                  Disk.unchecked(() -> Files.getLastModifiedTime(path))
                      + (Files.isRegularFile(path) ? Hashes.of(Disk.bytes(path)) : "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
