package warpeval.screen.patterns;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;

/**
 * Says which functions are candidates, and gives each one class. Whether it is one depends only on
 * its structure. What its names suggest can change its class, and its place in the list.
 */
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
          new RaggedBatches(),
          new HostIterations());

  private record Found(FunctionModel function, Detection byStructure, Detection refined) {}

  private Patterns() {}

  /** The functions must have been linked. The result keeps their order within each round. */
  public static Map<FunctionModel, Detection> find(List<FunctionModel> functions) {
    Map<FunctionModel, Detection> byStructure = new HashMap<>();
    Map<FunctionModel, Detection> found = new LinkedHashMap<>();
    Set<String> calledInLoops = new HashSet<>();
    List<Function<FunctionModel, @Nullable Detection>> rounds =
        List.of(
            structure -> {
              Detection known = own(structure);
              return known != null ? known : new Work(structure, callee -> false).find();
            },
            structure ->
                new Work(structure, callee -> isHelper(callee, byStructure.get(callee))).find(),
            structure -> inherited(structure, byStructure),
            structure ->
                calledInLoops.contains(structure.name())
                    ? new Work(structure, callee -> false).findRepeated()
                    : null);
    for (var round : rounds) {
      List<Found> added =
          functions.parallelStream()
              .filter(function -> !found.containsKey(function))
              .flatMap(
                  function ->
                      Stream.ofNullable(round.apply(function.structure()))
                          .map(finding -> new Found(function, finding, refined(function, finding))))
              .toList();
      for (Found each : added) {
        byStructure.put(each.function().structure(), each.byStructure());
        found.put(each.function(), each.refined());
        for (CallSite call : each.function().structure().calls()) {
          if (call.loop() != null) {
            calledInLoops.add(call.name());
          }
        }
      }
    }
    // A caller has the class of its callee, as names have refined that.
    Map<FunctionModel, Detection> kinds = new HashMap<>();
    found.forEach((function, finding) -> kinds.put(function.structure(), finding));
    found.replaceAll((function, finding) -> finding.following(function.structure(), kinds));
    return found;
  }

  /** A candidate stands for its own loops and patterns, but a chain goes on in its caller. */
  private static boolean isHelper(FunctionModel callee, @Nullable Detection finding) {
    return finding == null || (finding.clarity() == Clarity.GENERAL && callee.loops().isEmpty());
  }

  static Detector detectorOf(PatternClass pattern) {
    return DETECTORS.stream().filter(each -> each.pattern == pattern).findFirst().orElseThrow();
  }

  private static Detection refined(FunctionModel function, Detection byStructure) {
    if (function == function.structure()) {
      return byStructure;
    }
    Detection named = own(function);
    return named != null ? named : byStructure.doubted();
  }

  /**
   * Its clearest pattern, candidate or not. A CUDA path makes it class 7, whatever its fallback.
   */
  public static @Nullable Detection own(FunctionModel function) {
    Detection clearest = CUDA.find(function);
    for (Detector detector : clearest == null ? DETECTORS : List.<Detector>of()) {
      clearest = Detection.clearer(clearest, detector.find(function));
    }
    return clearest;
  }

  /** A function that hands on data that it was given; one without parameters only sets up a run. */
  private static @Nullable Detection inherited(
      FunctionModel caller, Map<FunctionModel, Detection> found) {
    CallSite clearest = null;
    Detection below = null;
    for (CallSite call : caller.takesData() ? caller.calls() : List.<CallSite>of()) {
      Detection callee = call.callee() == null ? null : found.get(call.callee());
      boolean matters =
          callee != null
              && !callee.isFrom(CUDA)
              && (callee.isClear()
                  || call.loop() != null
                  || call.feeds(Act.SELECT)
                  || call.feeds(Act.SORT));
      if (matters && Detection.clearer(below, callee) != below) {
        below = callee;
        clearest = call;
      }
    }
    return below == null || clearest == null ? null : below.through(clearest);
  }
}
