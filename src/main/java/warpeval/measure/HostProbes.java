package warpeval.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Looks at this host. Only {@link #ask} starts a process, and only {@code doctor} calls it. */
public final class HostProbes {
  private static final List<String> DRIVER_FILES =
      List.of(
          "/proc/driver/nvidia/version",
          "/dev/nvidiactl",
          "/usr/lib/wsl/lib/libcuda.so.1",
          "C:/Windows/System32/nvcuda.dll");
  private static final int PROBE_SECONDS = 30;

  /** The fixed questions that need no approval. */
  public enum Probe {
    PYTHON_VERSION("-I", "-c", "import platform; print(platform.python_version())"),
    VENV("-I", "-B", "-c", "import ensurepip, venv; print('ok')"),
    GPUS("--query-gpu=name,driver_version", "--format=csv,noheader");

    private final String arguments;

    Probe(String... arguments) {
      this.arguments = String.join("\n", arguments);
    }
  }

  private HostProbes() {}

  public static boolean showsNvidiaDriver() {
    return DRIVER_FILES.stream().anyMatch(file -> new File(file).exists());
  }

  public static Optional<Path> findPython(Map<String, String> environment) {
    return find("python3", environment).or(() -> find("python", environment));
  }

  public static Optional<Path> find(String program, Map<String, String> environment) {
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, program).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** What the program printed, if it succeeded. */
  public static Optional<String> ask(Path program, Probe probe) {
    List<String> command =
        Stream.concat(Stream.of(program.toString()), probe.arguments.lines()).toList();
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      if (!process.waitFor(PROBE_SECONDS, TimeUnit.SECONDS)) {
        process.destroyForcibly();
        return Optional.empty();
      }
      return Optional.of(new String(process.getInputStream().readAllBytes(), UTF_8).strip())
          .filter(text -> process.exitValue() == 0);
    } catch (IOException | InterruptedException unusable) {
      return Optional.empty();
    }
  }
}
