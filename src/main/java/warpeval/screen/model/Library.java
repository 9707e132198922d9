package warpeval.screen.model;

/** Where an imported name comes from, as far as it matters to a pattern. */
public enum Library {
  NUMPY,
  SCIPY,
  TORCH,
  JAX,
  CUPY,
  TENSORFLOW,
  /** The scalar mathematics and containers of the standard library. */
  PYTHON,
  NUMBA,
  WARP,
  OTHER;

  static Library of(String dottedName) {
    int dot = dottedName.indexOf('.');
    return switch (dot < 0 ? dottedName : dottedName.substring(0, dot)) {
      case "numpy", "pylab" -> NUMPY;
      case "scipy" -> SCIPY;
      case "torch", "torch_scatter", "einops" -> TORCH;
      case "jax", "flax" -> JAX;
      case "cupy" -> CUPY;
      case "tensorflow", "keras" -> TENSORFLOW;
      case "math", "cmath", "random", "heapq", "itertools", "functools", "collections" -> PYTHON;
      case "numba" -> NUMBA;
      case "warp" -> WARP;
      default -> OTHER;
    };
  }

  public boolean hasArrays() {
    return compareTo(TENSORFLOW) <= 0;
  }

  /** Whether its arrays can live on an accelerator. */
  public boolean hasDevices() {
    return hasArrays() && compareTo(TORCH) >= 0;
  }
}
