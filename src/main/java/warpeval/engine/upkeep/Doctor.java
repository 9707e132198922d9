package warpeval.engine.upkeep;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choices;
import warpeval.engine.session.Host;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.environments.Wheels;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.HostProbes.Probe;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.VersionRange;
import warpeval.protocol.plan.WarpRelease;

/** Finds what this host can and cannot do. It installs nothing, and runs nothing of a target. */
public final class Doctor {
  private static final String OLDEST_PYTHON = "3.9";

  // What Warp's wheels ask for: those that are built with CUDA 12, and the later ones.
  private static final String OLDEST_DRIVER = "525";
  private static final String OLDEST_GPU = "5.0";
  private static final String CUDA_13_DRIVER = "580";

  private final Host host;
  private final Optional<Path> python;
  private final Optional<String> ownWarp;

  /** The checks, and what follows from them. */
  public record Findings(String schema, List<Check> checks, List<Ability> abilities) {}

  /** One need, what was found, and the fix if that falls short. */
  public record Check(String name, boolean ok, String found, @Nullable String fix) {
    static Check of(String name, boolean ok, String found, String fix) {
      return new Check(name, ok, Quoting.oneLine(found), ok ? null : fix);
    }
  }

  /** A kind of work, and the checks that stand in its way. */
  public record Ability(String name, boolean ok, List<String> lacks) {
    static Ability of(String name, Check... needs) {
      List<String> lacks = Stream.of(needs).filter(need -> !need.ok()).map(Check::name).toList();
      return new Ability(name, lacks.isEmpty(), lacks);
    }
  }

  private Doctor(Host host, Optional<Path> python) {
    this.host = host;
    this.python = python;
    ownWarp = ask(python, Probe.WARP_VERSION);
  }

  /** Examines the interpreter that {@code --python} names, or else the one on the path. */
  public static Findings examine(Host host, Choices typed) {
    Optional<Path> named = host.located(typed.settings()).plan().interpreter().map(Path::of);
    return new Doctor(host, named.or(() -> HostProbes.findPython(host.environment()))).findings();
  }

  private Findings findings() {
    Check state = stateFolder();
    Check interpreter = interpreter();
    Check uv = uv();
    Check installer = installer(uv.ok());
    Check shell =
        Check.of(
            "Shell",
            HostProbes.hasShell(),
            HostProbes.hasShell() ? HostProbes.SHELL : "no " + HostProbes.SHELL,
            HostProbes.WITHOUT_SHELL);
    Check proc = processFiles();
    Optional<String> driverVersion =
        ask(find("nvidia-smi"), Probe.DRIVER_VERSION).flatMap(text -> text.lines().findFirst());
    List<String> gpus = ask(find("nvidia-smi"), Probe.GPUS).orElse("").lines().toList();
    Check warp = warp();
    Check driver = driver(driverVersion);
    Check device = device(gpus);
    Check fit = fit(driverVersion, gpus);
    Check nvml = nvml();
    Check slurm = slurm();
    return new Findings(
        "warp-eval/doctor/v1",
        List.of(
            state, interpreter, installer, uv, shell, proc, warp, driver, device, fit, nvml, slurm),
        List.of(
            Ability.of("screen a repository", state),
            Ability.of(
                "profile, measure baselines and compile Warp patches",
                state,
                interpreter,
                installer,
                shell,
                warp),
            Ability.of("measure host memory by stage", proc),
            Ability.of(
                "measure Warp", state, interpreter, installer, shell, warp, driver, device, fit),
            Ability.of("measure device memory", driver, device, nvml),
            Ability.of(
                "send measured work to Slurm", state, interpreter, installer, shell, slurm)));
  }

  private Check stateFolder() {
    Path state = host.state().path();
    boolean writable = Disk.writable(state);
    long free = Disk.nearestExisting(state).toFile().getUsableSpace();
    return Check.of(
        "State folder",
        writable,
        state + (writable ? ", " + Figures.memory((double) free) + " free" : " cannot be written"),
        "Set WARP_EVAL_HOME to a folder that you can write.");
  }

  private Check interpreter() {
    Optional<String> version = ask(python, Probe.PYTHON_VERSION);
    return Check.of(
        "Python",
        version.filter(text -> atLeast(text, OLDEST_PYTHON)).isPresent(),
        python
            .map(path -> version.map(text -> text + " at " + path).orElse(path + " does not run"))
            .orElse("not found"),
        "Install Python 3.9 or later, or pass --python.");
  }

  private Check installer(boolean uv) {
    if (Wheels.of(host.environment()).isPresent()) {
      return Check.of("Installer", true, "the wheels in " + Wheels.VARIABLE + ", and no index", "");
    }
    boolean pip = ask(python, Probe.VENV).isPresent();
    return Check.of(
        "Installer",
        pip || uv,
        pip ? "venv and pip" : uv ? "uv alone" : "no venv module with pip",
        "Install uv, or Python's venv module (python3-venv on Debian and Ubuntu).");
  }

  private Check uv() {
    Optional<Path> uv = find("uv");
    return Check.of(
        "uv",
        uv.isPresent(),
        uv.map(Path::toString).orElse("not on PATH"),
        "Nothing needs it. Put it on PATH, and it installs packages in place of pip.");
  }

  private static Check processFiles() {
    boolean present = Files.isReadable(Path.of("/proc/self/status"));
    return Check.of(
        "/proc", present, present ? "readable" : "not found", "Measure on Linux, or in WSL 2.");
  }

  private Check warp() {
    return Check.of(
        "Warp",
        ownWarp.map(text -> atLeast(text, WarpRelease.OLDEST)).orElse(true),
        ownWarp.orElse("not installed; an approved evaluation installs it in the state folder"),
        "Pass a --python that has warp-lang 1.12 or later, or none: older releases cannot compile"
            + " without a driver.");
  }

  private Check driver(Optional<String> version) {
    return Check.of(
        "NVIDIA driver",
        version.filter(text -> atLeast(text, OLDEST_DRIVER)).isPresent(),
        version.orElse(
            host.showsNvidiaDriver() ? "present, but nvidia-smi does not answer" : "not found"),
        "Install NVIDIA's driver, 525 or later, with nvidia-smi on PATH.");
  }

  /** Whether the Warp that an evaluation would use runs on this driver and these GPUs. */
  private Check fit(Optional<String> driver, List<String> gpus) {
    var gpu =
        new WarpRelease.Gpu(
            driver.map(version -> atLeast(version, CUDA_13_DRIVER) ? "13.0" : "12.0").orElse(null),
            gpus.stream().map(Doctor::capability).max(VersionRange::compare).orElse(null));
    return Check.of(
        "Warp's build",
        ownWarp.map(gpu::runs).orElse(true),
        ownWarp
            .map(
                version ->
                    version + (gpu.runs(version) ? ", the interpreter's own" : " is too new"))
            .orElse(WarpRelease.on(gpu, WarpRelease.ANY) + " would be installed"),
        "A driver below 580 or a GPU below 7.5 needs warp-lang %s or earlier. Install that, or pass"
                .formatted(WarpRelease.LAST_WITH_CUDA_12)
            + " a --python without Warp, and an evaluation installs it.");
  }

  private static String capability(String gpu) {
    return gpu.substring(gpu.lastIndexOf(',') + 1);
  }

  private Check device(List<String> gpus) {
    String visible = host.environment().get("CUDA_VISIBLE_DEVICES");
    if (!gpus.isEmpty() && visible != null && visible.matches("\\s*(-.*)?")) {
      return Check.of(
          "CUDA device",
          false,
          "all hidden by CUDA_VISIBLE_DEVICES",
          "Unset that variable, or name a device in it.");
    }
    return Check.of(
        "CUDA device",
        gpus.stream().anyMatch(gpu -> atLeast(capability(gpu), OLDEST_GPU)),
        gpus.isEmpty()
            ? "none listed by nvidia-smi"
            : gpus.stream()
                .map(gpu -> gpu.replaceFirst(",([^,]*)$", ", compute capability$1"))
                .collect(joining("; ")),
        "Go on where there is a GPU of compute capability 5.0 or later, with `resume REPORT_DIR"
            + " --repo REPO` or --runner slurm.");
  }

  private Check nvml() {
    boolean starts = ask(python, Probe.NVML).isPresent();
    return Check.of(
        "NVML",
        starts,
        starts ? "starts" : python.isEmpty() ? "not tried, for want of Python" : "does not start",
        "It comes with the driver. In a container, add `utility` to NVIDIA_DRIVER_CAPABILITIES.");
  }

  /** Slurm's programs call its controller, which may take minutes to fail, so none is run. */
  private Check slurm() {
    List<String> absent =
        Stream.of("sbatch", "squeue", "scancel").filter(name -> find(name).isEmpty()).toList();
    return Check.of(
        "Slurm",
        absent.isEmpty(),
        absent.isEmpty()
            ? "sbatch, squeue and scancel are on PATH"
            : "no " + String.join(", ", absent) + " on PATH",
        "Only --runner slurm needs it. Run that on a cluster's login node.");
  }

  private Optional<Path> find(String program) {
    return HostProbes.find(program, host.environment());
  }

  private Optional<String> ask(Optional<Path> program, Probe probe) {
    return program.flatMap(path -> HostProbes.ask(path, probe, host.environment()));
  }

  private static boolean atLeast(String version, String oldest) {
    return VersionRange.compare(version, oldest) >= 0;
  }
}
