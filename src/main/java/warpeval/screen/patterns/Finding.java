package warpeval.screen.patterns;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.Metric;
import warpeval.protocol.PatternClass;

/**
 * A pattern in one function, before its lines are quoted.
 *
 * @param lines the lines that show it, clearest first
 */
public record Finding(
    PatternClass pattern,
    Clarity clarity,
    List<Metric> exhausts,
    String what,
    List<Integer> lines) {

  /** Lines that are zero or repeated are dropped. */
  static Finding of(PatternClass pattern, Clarity clarity, String what, int... lines) {
    List<Integer> cited = new ArrayList<>();
    for (int line : lines) {
      if (line > 0 && !cited.contains(line)) {
        cited.add(line);
      }
    }
    return new Finding(pattern, clarity, List.of(Metric.TIME), what, List.copyOf(cited));
  }

  /** For a spelling that builds the big array. */
  Finding withMemory() {
    boolean memoryFirst = pattern == PatternClass.EXPAND_REDUCE || pattern == PatternClass.STENCIL;
    List<Metric> both =
        memoryFirst ? List.of(Metric.MEMORY, Metric.TIME) : List.of(Metric.TIME, Metric.MEMORY);
    return new Finding(pattern, clarity, both, what, lines);
  }

  /** The clearer of two; the first if they are equally clear. */
  static @Nullable Finding clearer(@Nullable Finding first, @Nullable Finding second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return second.clarity.compareTo(first.clarity) < 0 ? second : first;
  }

  /** What usually rules such code out. */
  public String disqualifier() {
    return switch (pattern) {
      case NEIGHBOURS -> "few points, more than three dimensions, or no bound on neighbours";
      case MESH_QUERIES -> "few queries per mesh, or tie order and float64 being contractual";
      case LABELS -> "small inputs, heavy contention, or a label order that callers rely on";
      case EXPAND_REDUCE -> "a short expanded axis, or a compiler that already fuses it";
      case STENCIL -> "a small grid, or working in slabs being enough";
      case WINDOWS -> "small windows, or little arithmetic for each value read";
      case MUTABLE_STRUCTURE -> "no clear owner for the structure, or rare updates";
      case CUDA_CALL -> "maintained CUDA code that is already near the hardware's limit";
      case RAGGED_BATCH -> "few problems, or padding them into one batch being enough";
      case HOST_ITERATION -> "few steps, or steps whose time goes to one library call";
    };
  }
}
