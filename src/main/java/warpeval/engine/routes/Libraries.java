package warpeval.engine.routes;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import warpeval.engine.session.Preview;
import warpeval.engine.work.Environment;
import warpeval.engine.work.MissingEvidence;
import warpeval.engine.work.Recorder;
import warpeval.measure.environments.Interpreter;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Gap;
import warpeval.protocol.target.Dependency;
import warpeval.screen.manifests.WellKnown;

/**
 * Which packages a route may use: NumPy, what the target declares or imports, and for a baseline
 * what is installed.
 */
public record Libraries(Recorder recorder, Environment environment) {
  private static final String WARP = "warp";

  /** Warp itself needs NumPy, so a comparison without it would credit Warp with NumPy's gain. */
  public boolean allows(String name) {
    return name.equals(Preview.NUMPY)
        || declared(name).isPresent()
        || recorder.evaluation().screened().importedPackages().contains(name);
  }

  Optional<Dependency> declared(String name) {
    String normalized = WellKnown.providing(name).orElse(Dependency.nameIn(name));
    return recorder.evaluation().screened().dependencies().stream()
        .filter(each -> each.name().equals(normalized))
        .findFirst();
  }

  /** Installs those that the target declares. */
  public void provide(Collection<String> names) {
    try {
      names.stream()
          .flatMap(name -> declared(name).stream())
          .forEach(each -> environment.provideIfApproved(each.name()));
    } catch (Interpreter.SetupFailed failed) {
      throw new MissingEvidence(
          Gap.Artifact.MEASUREMENT, "a route needs a declared package, and " + failed.getMessage());
    }
  }

  /** The proof that a route cannot have its package. */
  Optional<String> unavailable(String name) {
    provide(List.of(name));
    if (!environment.has(name)) {
      return Optional.of(name + " is neither declared nor installed");
    }
    return Optional.empty();
  }

  /** The row of a route, which says so if the target does not declare what it uses. */
  public Route noting(Route row, Collection<String> used) {
    String undeclared =
        used.stream()
            .filter(name -> !name.equals(Preview.NUMPY) && !name.equals(WARP))
            .filter(name -> declared(name).isEmpty())
            .sorted()
            .collect(joining(" and "));
    return undeclared.isEmpty() ? row : row.usingUndeclared(undeclared);
  }

  Route notingInstalled(Route row, String name) {
    return environment.has(name) ? noting(row, List.of(name)) : row;
  }

  /** The failure of a patch that imports a package which it may not bring in. */
  public Optional<String> added(Collection<String> imports, List<String> loaded, boolean onWarp) {
    return imports.stream()
        .filter(name -> loaded.contains(name) && !allows(name) && onWarp != name.equals(WARP))
        .findFirst()
        .map(
            name ->
                "its imports: it adds " + name + ", which the target neither declares nor imports");
  }
}
