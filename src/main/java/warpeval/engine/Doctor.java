package warpeval.engine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Quoting;
import warpeval.measure.HostProbes;

/** What this host can and cannot do. */
public record Doctor(String schema, List<Check> checks) {
  /** One need, what was found, and the fix if that falls short. */
  public record Check(String name, boolean ok, String found, @Nullable String fix) {}

  public static Doctor examine(Host host) {
    Optional<Path> python = HostProbes.findPython(host.environment());
    Optional<String> version =
        python.flatMap(path -> HostProbes.ask(path, HostProbes.Probe.PYTHON_VERSION));
    boolean recent = version.filter(text -> text.matches("3\\.\\d\\d.*")).isPresent();
    boolean venv = python.flatMap(path -> HostProbes.ask(path, HostProbes.Probe.VENV)).isPresent();
    Optional<String> gpus =
        HostProbes.find("nvidia-smi", host.environment())
            .flatMap(path -> HostProbes.ask(path, HostProbes.Probe.GPUS))
            .filter(text -> !text.isEmpty());
    Path state = host.state().path();
    boolean writable =
        Stream.iterate(state, Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .filter(existing -> Files.isDirectory(existing) && Files.isWritable(existing))
            .isPresent();
    return new Doctor(
        "warp-eval/doctor/v1",
        List.of(
            check(
                "State folder",
                writable,
                state.toString(),
                "Set WARP_EVAL_HOME to a folder that you can write."),
            check(
                "Python",
                recent,
                version.orElse("not found"),
                "Install Python 3.10 or later, which Warp needs, or pass --python. `start` works"
                    + " without it."),
            check(
                "Virtual environments",
                venv,
                venv ? "venv and pip" : "not available",
                "Install Python's venv module (python3-venv on Debian)."),
            check(
                "NVIDIA driver",
                host.showsNvidiaDriver(),
                host.showsNvidiaDriver() ? "present" : "not found",
                "Without one, a run measures the baselines, compiles the Warp patch and ends"
                    + " INCOMPLETE."),
            check(
                "CUDA device",
                gpus.isPresent(),
                gpus.orElse("none listed by nvidia-smi"),
                "Run on a host with an NVIDIA GPU to measure Warp.")));
  }

  private static Check check(String name, boolean ok, String found, String fix) {
    return new Check(name, ok, Quoting.oneLine(found), ok ? null : fix);
  }
}
