package warpeval.engine.work;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import warpeval.measure.workspace.GpuUse;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.SeamState;

/** The target with some patches applied and switched on. Today's code has none. */
public record PatchSet(String name, List<Route.Patch> patches) {
  public static final PatchSet TODAY = new PatchSet(Route.TODAY, List.of());

  public static PatchSet of(SeamState seam, String name) {
    return new PatchSet(name, seam.route(name).map(Route::patch).stream().toList());
  }

  /** One route of each of several seams at once. */
  public static PatchSet together(
      String name, List<SeamState> seams, Function<SeamState, String> route) {
    return new PatchSet(
        name,
        seams.stream().flatMap(seam -> of(seam, route.apply(seam)).patches().stream()).toList());
  }

  public static PatchSet strongest(List<SeamState> seams) {
    return together("strongest", seams, SeamState::strongest);
  }

  public PatchSet named(String other) {
    return new PatchSet(other, patches);
  }

  public boolean onWarp() {
    return Route.isWarp(name);
  }

  List<String> builds() {
    return patches.stream().flatMap(patch -> Stream.ofNullable(patch.build())).distinct().toList();
  }

  /** A patch learns its device from its own switch's name with {@code _DEVICE} added. */
  public Map<String, String> variables(String device) {
    Map<String, String> variables = new TreeMap<>();
    for (Route.Patch patch : patches) {
      String[] setting = patch.enable().split("=", 2);
      variables.put(setting[0], setting[1]);
      variables.put(setting[0] + "_DEVICE", device);
    }
    if (onWarp()) {
      variables.put(GpuUse.LOCK, device);
    }
    return variables;
  }
}
