package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.measure.process.HostProbes;
import warpeval.testing.Sandbox;

/** A target whose workload checks its surroundings, so that a census proves that they are right. */
record Probe(Sandbox box) {
  /** The workload never calls the seam, which ends the evaluation after the census. */
  Probe running(String script) {
    box.file("lib.py", "def total(values):\n    return sum(values)\n").file("run.py", script);
    return this;
  }

  String start(String... options) {
    List<String> usual = List.of("start", "sim", "--seam", "lib.py::total", "--intent", "any");
    String[] workload =
        List.of(options).contains("--workload")
            ? options
            : Sandbox.with(List.of("--workload", "python run.py"), options);
    return box.json(Sandbox.with(usual, workload)).path("message").asText();
  }

  /** Puts the programs on the path, if the tests' environment or this host has them. */
  boolean withPrograms(String... names) {
    Path bin = Disk.folder(box.folder.resolve("bin"));
    for (String name : names) {
      Optional<Path> program =
          Stream.of(".venv/bin", ".venv/tools/bin", ".venv/pixi/bin")
              .map(folder -> Sandbox.PROJECT.resolve(folder).resolve(name))
              .filter(Files::exists)
              .findFirst()
              .or(() -> HostProbes.find(name, System.getenv()));
      if (program.isEmpty()) {
        return false;
      }
      Disk.unchecked(() -> Files.createSymbolicLink(bin.resolve(name), program.get()));
    }
    box.environment.put("PATH", bin + ":" + box.environment.get("PATH"));
    return true;
  }

  void assertProfiled(JsonNode status) {
    assertThat(box.evaluation().census()).as(status.path("message").asText()).isPresent();
  }

  void authorizeAndProfile() {
    assertProfiled(box.json("authorize"));
  }

  /** The options of the next commands. */
  static List<String> next(JsonNode status) {
    return status
        .path("next")
        .valueStream()
        .map(command -> command.asText().replaceFirst("warp-eval resume --id \\S+ ?", ""))
        .toList();
  }

  String installed() {
    return Disk.text(box.report().resolve("benchmarks/requirements.txt"));
  }
}
