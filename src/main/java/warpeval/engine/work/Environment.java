package warpeval.engine.work;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Preview;
import warpeval.engine.session.Session;
import warpeval.io.Hashes;
import warpeval.io.HostError;
import warpeval.io.Json;
import warpeval.measure.lab.Interpreter;
import warpeval.measure.lab.Lab;
import warpeval.measure.process.Finished;
import warpeval.measure.python.PythonSide;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Dependency;

/** The target's interpreter, made when first needed and extended only as the preview said. */
public final class Environment {
  private static final Pattern MISSING_MODULE = Pattern.compile("No module named '?(\\w+)");
  private static final Map<String, String> DISTRIBUTIONS =
      Map.of(
          "pil",
          "pillow",
          "skimage",
          "scikit-image",
          "sklearn",
          "scikit-learn",
          "yaml",
          "pyyaml",
          "cv2",
          "opencv-python");

  private final Session session;
  private final Lab lab;
  private @Nullable Interpreter interpreter;
  private WarpRelease.@Nullable Gpu gpu;
  private String platform = "";
  private boolean knowsNode;

  Environment(Session session, Lab lab) {
    this.session = session;
    this.lab = lab;
  }

  public Interpreter interpreter() {
    if (interpreter == null) {
      String given = plan().get(Plan.Part.PYTHON).orElse(null);
      try {
        if (given == null) {
          lab.say("building a private environment");
          interpreter = Interpreter.buildPrivate(lab);
          interpreter.install(required());
        } else {
          interpreter = Interpreter.given(lab, Path.of(session.placeholders().reveal(given)));
        }
        interpreter.inheritCaches(session.evaluation().screened().importedPackages());
        describe();
        provide(Preview.NUMPY, Preview.NUMPY);
        restoreExtras();
      } catch (Interpreter.SetupFailed | PythonSide.NoReply failed) {
        interpreter = null;
        throw new Lacking(
            Gap.Artifact.ENTRY_POINT,
            "there is no working Python 3.9 or later for the target, since "
                + failed.getMessage()
                + ". Pass --python with one that has its dependencies");
      }
    }
    return requireNonNull(interpreter);
  }

  /** A target that needs Warp gets the release that this GPU runs, from the start. */
  private List<String> required() {
    List<String> required = Preview.required(session.evaluation());
    return required.stream().anyMatch(WarpRelease::isNamedBy)
        ? Stream.concat(required.stream(), Stream.of(warpRequirement())).toList()
        : required;
  }

  /** Earlier commands installed these, and {@code clean} or a crash may have removed them. */
  private void restoreExtras() {
    Set<String> earlier =
        session.evaluation().all(Event.EnvironmentReady.class).stream()
            .flatMap(ready -> ready.packages().keySet().stream())
            .filter(lab.authorization().scope().extras()::contains)
            .collect(Collectors.toSet());
    session.evaluation().screened().dependencies().stream()
        .filter(each -> earlier.contains(each.name()))
        .forEach(each -> provide(each.name(), each.requirement()));
  }

  public PythonSide python() {
    return new PythonSide(interpreter());
  }

  /** The harness's description of this host and interpreter. */
  public Map<String, Object> fingerprint() {
    interpreter();
    if (lab.onCluster() && !knowsNode) {
      session.recordChange(
          Json.as(python().ask("interpreter", Map.of()), Event.EnvironmentReady.class));
      knowsNode = true;
    }
    return ready().env();
  }

  public boolean has(String name) {
    interpreter();
    return ready().packages().containsKey(name);
  }

  public void provide(String name, String requirement) {
    if (name.equals(WarpRelease.PACKAGE)) {
      provideWarp();
    } else if (!has(name)) {
      lab.say("installing " + requirement);
      interpreter().install(List.of(requirement));
      describe();
    }
  }

  /** Installs the workload's own program, such as pytest, if the target declares it as an extra. */
  public void provideCommand() {
    interpreter();
    provideExtra(
        Set.of(
            plan()
                .get(Plan.Part.WORKLOAD)
                .orElseThrow()
                .replaceFirst("(?s)^(?:\\w+=\\S*\\s+)*(\\S+).*", "$1")));
  }

  /** Installs the declared extra whose absence made the workload fail. False if there is none. */
  public boolean provideExtraFor(Finished failed) {
    return provideExtra(
        MISSING_MODULE
            .matcher(failed.tail())
            .results()
            .map(found -> found.group(1).toLowerCase(Locale.ROOT))
            .map(module -> DISTRIBUTIONS.getOrDefault(module, module.replace('_', '-')))
            .collect(Collectors.toSet()));
  }

  private boolean provideExtra(Set<String> names) {
    Optional<Dependency> extra =
        Preview.extras(session.evaluation()).stream()
            .filter(
                each ->
                    plan().get(Plan.Part.PYTHON).isEmpty()
                        && names.contains(each.name())
                        && !has(each.name()))
            .findFirst();
    try {
      extra.ifPresent(each -> provide(each.name(), each.requirement()));
    } catch (Interpreter.SetupFailed unavailable) {
      throw new Lacking(
          Gap.Artifact.ENTRY_POINT,
          "the workload needs a package, and " + unavailable.getMessage());
    }
    return extra.filter(each -> has(each.name())).isPresent();
  }

  /** What the driver says where the work is measured, which on a cluster is a node. */
  public WarpRelease.Gpu gpu() {
    if (gpu == null) {
      try {
        gpu =
            Json.as(python().ask("gpu", Map.of("device", plan().device())), WarpRelease.Gpu.class);
      } catch (PythonSide.NoReply brokenDriver) {
        gpu = new WarpRelease.Gpu(null, null);
      }
    }
    return gpu;
  }

  /** Puts Warp and the NVML binding beside an interpreter that lacks them. */
  public void provideWarp() {
    List<String> lacking = new ArrayList<>();
    if (!has(WarpRelease.PACKAGE)) {
      lacking.add(warpRequirement());
    }
    if (!has(Preview.NVML)) {
      lacking.add(Preview.NVML);
    }
    if (lacking.isEmpty()) {
      return;
    }
    // Hosts and interpreters that share a home need not be able to run each other's wheels.
    Path folder =
        session.host().state().path().resolve("packages").resolve(Hashes.brief(platform + lacking));
    if (!Files.isDirectory(folder)) {
      lab.say("installing " + String.join(" and ", lacking) + ", once for all evaluations");
    }
    try {
      interpreter().share(folder, lacking);
    } catch (Interpreter.SetupFailed failed) {
      throw new HostError(
          "Warp comes from a package index or the bundle's wheels, and "
              + failed.getMessage()
              + ". Put that right, then run `resume`.",
          failed);
    }
    describe();
  }

  public String warpVersion() {
    interpreter();
    return ready().packages().getOrDefault(WarpRelease.PACKAGE, "of no known version");
  }

  private String warpRequirement() {
    return WarpRelease.on(gpu(), WarpRelease.in(lab.authorization().scope()));
  }

  private void describe() {
    JsonNode reply = python().askHere("interpreter", Map.of());
    platform = reply.path("platform").asText();
    var here = Json.as(reply, Event.EnvironmentReady.class);
    // On a cluster, this host is not the one that is measured.
    session.recordChange(
        new Event.EnvironmentReady(
            session
                .evaluation()
                .last(Event.EnvironmentReady.class)
                .filter(earlier -> lab.onCluster())
                .orElse(here)
                .env(),
            here.packages()));
  }

  private Event.EnvironmentReady ready() {
    return session.evaluation().last(Event.EnvironmentReady.class).orElseThrow();
  }

  private Plan plan() {
    return lab.authorization().scope().plan();
  }
}
