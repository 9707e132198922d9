package warpeval.testing;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.engine.messages.NamedFunction;
import warpeval.engine.routes.RoutePatch;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;

/**
 * What a made-up program costs, and how its routes fare. The scripted Python side answers by it.
 */
public final class Script {
  static final CudaDevice GPU = new CudaDevice("cuda:0", "sm_90", "CUDA test double");
  static final long PEAK_BYTES = 100 << 20;

  final Map<String, Stage> stages = new LinkedHashMap<>();
  final Set<String> wrong = new HashSet<>();
  final Set<String> crashingWhenTimed = new HashSet<>();
  final Set<String> failingTheCheck = new HashSet<>();
  double secondsAsleep;
  boolean hasGpu;

  /** A function that the program calls, and what can serve it. */
  public static final class Stage {
    final String id;
    final long calls;
    final double seconds;
    boolean fitsARecipe;
    List<BackEnd> backEnds = List.of();
    String noFloor;

    Stage(String id, long calls, double seconds) {
      this.id = id;
      this.calls = calls;
      this.seconds = seconds;
    }

    public Stage fittingARecipe() {
      fitsARecipe = true;
      return this;
    }

    public Stage compiled(BackEnd... formulations) {
      backEnds =
          Stream.concat(
                  Stream.of(BackEnd.WARP, BackEnd.NUMBA, BackEnd.NUMPY), Stream.of(formulations))
              .toList();
      return this;
    }

    public Stage withoutAFloor(String why) {
      noFloor = why;
      return this;
    }

    Seam seam() {
      NamedFunction function = NamedFunction.of(id);
      return new Seam(function.path(), function.symbol(), 1, null);
    }

    /** The route that these variables switch it to, or null. */
    String route(Map<String, String> variables) {
      return variables.get(RoutePatch.switchOf(seam()));
    }

    double secondsOn(String route) {
      return route == null || route.equals(Route.TODAY)
          ? seconds
          : seconds / (Route.isWarp(route) ? 50 : 20);
    }
  }

  /** {@code seconds} are those of all its calls. */
  public Stage calls(String id, long calls, double seconds) {
    stages.put(id, new Stage(id, calls, seconds));
    return stages.get(id);
  }

  public Script sleeps(double seconds) {
    secondsAsleep = seconds;
    return this;
  }

  public Script withGpu() {
    hasGpu = true;
    return this;
  }

  public Script getsWrongResultsFrom(String route) {
    wrong.add(route);
    return this;
  }

  public Script crashesWhileTiming(String route) {
    crashingWhenTimed.add(route);
    return this;
  }

  public Script failsItsCheckOn(String route) {
    failingTheCheck.add(route);
    return this;
  }

  double secondsOfARun(Map<String, String> variables) {
    return secondsAsleep
        + stages.values().stream()
            .mapToDouble(stage -> stage.secondsOn(stage.route(variables)))
            .sum();
  }
}
