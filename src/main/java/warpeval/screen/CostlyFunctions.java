package warpeval.screen;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.target.Seam;
import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.FunctionModel;

/** Holds the user's profile against the source. */
final class CostlyFunctions {
  private CostlyFunctions() {}

  /**
   * The functions that the profile shows to be worth a look and the source did not, costliest
   * first.
   */
  static List<FunctionModel> missed(
      Profile profile, List<FunctionModel> functions, Set<FunctionModel> candidates) {
    Profile large = profile.largeStages();
    Map<String, Double> shares = new HashMap<>();
    for (FunctionModel function : functions) {
      large
          .shareOfFunction(seam(function))
          .ifPresent(share -> shares.put(SeamRequest.id(function), share));
    }
    Set<String> found = candidates.stream().map(SeamRequest::id).collect(Collectors.toSet());
    return functions.stream()
        .filter(
            function ->
                shares.containsKey(SeamRequest.id(function)) && !candidates.contains(function))
        .filter(function -> computesBeyond(found, function, shares))
        .sorted(
            Comparator.comparingDouble(
                function -> -shares.getOrDefault(SeamRequest.id(function), 0.0)))
        .toList();
  }

  /** Time that goes to files, to a library or to a candidate names no new seam. */
  private static boolean computesBeyond(
      Set<String> found, FunctionModel function, Map<String, Double> shares) {
    double share = shares.getOrDefault(SeamRequest.id(function), 0.0);
    boolean computes = false;
    for (FunctionModel reached : function.reach()) {
      String id = SeamRequest.id(reached);
      Double inner = shares.get(id);
      if (inner != null && found.contains(id) && share - inner < Census.MAJOR) {
        return false;
      }
      computes |= inner != null && !found.contains(id) && computes(reached.structure());
    }
    return computes && !function.does(Act.FILE_ACCESS);
  }

  private static boolean computes(FunctionModel function) {
    Effort effort = function.effort();
    int operations =
        effort.count(Effort.Step.ARRAY)
            + effort.count(Effort.Step.PRODUCT)
            + effort.count(Effort.Step.SUM);
    return operations > 1 && !function.does(Act.FILE_ACCESS);
  }

  /** The part of the profile that bears on these functions, with which of them call which. */
  static Profile about(Profile profile, List<FunctionModel> functions) {
    Profile reduced = profile.reducedTo(functions.stream().map(CostlyFunctions::seam).toList());
    List<FunctionModel> timed =
        functions.stream().filter(function -> !reduced.stagesOf(seam(function)).isEmpty()).toList();
    Set<String> ids = timed.stream().map(SeamRequest::id).collect(Collectors.toSet());
    Map<String, List<String>> callees = new TreeMap<>();
    for (FunctionModel function : timed) {
      List<String> inner =
          function.reach().stream().skip(1).map(SeamRequest::id).filter(ids::contains).toList();
      if (!inner.isEmpty()) {
        callees.put(SeamRequest.id(function), inner);
      }
    }
    return reduced.withCallees(callees);
  }

  private static Seam seam(FunctionModel function) {
    return new Seam(function.path(), function.symbol(), function.line(), null);
  }
}
