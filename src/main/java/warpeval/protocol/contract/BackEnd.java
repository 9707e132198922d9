package warpeval.protocol.contract;

import java.util.List;
import java.util.Locale;

/** What the compiler prints a lowered seam for. */
public enum BackEnd {
  NUMBA("fused-numba", "today's algorithm, fused, in Numba on all cores", ""),
  NUMPY("fused-numpy", "today's algorithm in NumPy, block by block", ""),
  WARP("warp-fused", "today's algorithm, fused into kernels", ""),
  WARP_TILED("warp-tiled", "the fused kernels, with each long sum shared by a block", "tiles"),
  WARP_GRAPH("warp-graph", "the fused kernels, with loops replayed as graphs", "graph capture"),
  WARP_KEPT(
      "warp-kept",
      "the fused kernels, with unchanged arrays kept on the device",
      "data kept on the device between calls");

  /** Other ways to put the kernels of {@link #WARP} to Warp, each printed only where it applies. */
  public static final List<BackEnd> FORMULATIONS = List.of(WARP_TILED, WARP_GRAPH, WARP_KEPT);

  private final String route;
  private final String title;
  private final String technique;

  BackEnd(String route, String title, String technique) {
    this.route = route;
    this.title = title;
    this.technique = technique;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The package that its module imports. */
  public String library() {
    return FORMULATIONS.contains(this) ? WARP.word() : word();
  }

  /** Its row's name. A seam's only plain Warp row is {@code warp} instead. */
  public String route() {
    return route;
  }

  public String title() {
    return title;
  }

  /** What a formulation tries, as a caveat names it. Empty for any other. */
  public String technique() {
    return technique;
  }
}
