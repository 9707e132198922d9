package warpeval.screen.patterns;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;

/** Gives each function at most one class: its own clearest, or that of a function it relies on. */
public final class Patterns {
  private static final Detector CUDA = new CudaCalls();

  /** Among equally clear findings, the earlier class is the more specific. */
  private static final List<Detector> DETECTORS =
      List.of(
          new MeshQueries(),
          new Neighbours(),
          new Labels(),
          new Windows(),
          new Stencils(),
          new ExpandReduce(),
          new MutableStructures(),
          new RaggedBatches(),
          new HostIterations());

  private Patterns() {}

  /**
   * The functions must have been linked. The result keeps their order within each level of calls.
   */
  public static Map<FunctionModel, Finding> find(List<FunctionModel> functions) {
    Map<FunctionModel, Finding> found = new LinkedHashMap<>();
    for (FunctionModel function : functions) {
      Finding clearest = own(function);
      if (clearest != null) {
        found.put(function, clearest);
      }
    }
    for (int level = 1; level <= 2; level++) {
      Map<FunctionModel, Finding> callers = new LinkedHashMap<>();
      for (FunctionModel function : functions) {
        Finding inherited = found.containsKey(function) ? null : inherited(function, found);
        if (inherited != null) {
          callers.put(function, inherited);
        }
      }
      found.putAll(callers);
    }
    return found;
  }

  /** Code that has a CUDA path is class 7, whatever its fallback does. */
  private static @Nullable Finding own(FunctionModel function) {
    Finding clearest = CUDA.find(function);
    for (Detector detector : clearest == null ? DETECTORS : List.<Detector>of()) {
      clearest = Finding.clearer(clearest, detector.find(function));
    }
    return clearest;
  }

  private static @Nullable Finding inherited(
      FunctionModel caller, Map<FunctionModel, Finding> found) {
    for (CallSite call : caller.calls()) {
      Finding below = call.callee() == null ? null : found.get(call.callee());
      Finding inherited = below == null ? null : below.through(call);
      if (inherited != null) {
        return inherited;
      }
    }
    return null;
  }
}
