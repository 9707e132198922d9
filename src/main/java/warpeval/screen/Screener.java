package warpeval.screen;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.patterns.DenseAlgebra;
import warpeval.screen.patterns.Detection;
import warpeval.screen.patterns.Patterns;

/** The half of stage 1 that reads source: it finds the seams, and what their code shows. */
public final class Screener {
  /** Each seam is quoted, given facts, checked against the gates and stored. */
  static final int MAX_SEAMS = 5000;

  private Screener() {}

  /** Throws {@link UserError} for a seam or an include that names nothing, or too much. */
  public static Screening screen(SourceTree tree, ScreenScope scope) {
    return screen(tree, scope, null);
  }

  /** The same, with the costly functions of the user's profile, unless the user named the seams. */
  public static Screening screen(SourceTree tree, ScreenScope scope, @Nullable Profile profile) {
    FileSelection files = FileSelection.of(tree.paths(), scope);
    List<SeamRequest> requests = new ArrayList<>();
    for (String seam : scope.seams()) {
      SeamRequest request = SeamRequest.parse(seam, files.python(), scope);
      requests.add(request);
      files = files.with(request.files());
    }
    FileSelection everything = files.with(files.leftOut());
    TargetModel target =
        readIfEnough(tree, files, requests).orElseGet(() -> TargetModel.read(tree, everything));
    Map<FunctionModel, Detection> findings = Patterns.find(target.functions());
    List<FunctionModel> chosen = choose(requests, target, findings);
    if (profile != null && requests.isEmpty()) {
      chosen.addAll(0, CostlyFunctions.missed(profile, target.functions(), findings.keySet()));
    }
    Set<String> ids = new HashSet<>();
    chosen.removeIf(function -> !ids.add(SeamRequest.id(function)));
    List<FunctionModel> listed = chosen.subList(0, Math.min(chosen.size(), MAX_SEAMS));
    List<Citations.Cited> cited = Citations.of(tree, listed, findings);
    return new Screening(
        cited.stream().map(Citations.Cited::seam).toList(),
        cited.stream().flatMap(each -> each.facts().stream()).toList(),
        target.coverage(pastTheLimit(chosen)),
        target.importedPackages(),
        profile == null ? null : CostlyFunctions.about(profile, listed));
  }

  private static List<Source> pastTheLimit(List<FunctionModel> chosen) {
    if (chosen.size() <= MAX_SEAMS) {
      return List.of();
    }
    FunctionModel first = chosen.get(MAX_SEAMS);
    return List.of(
        Source.at(
            first.path(),
            first.line(),
            "not listed: only the clearest "
                + MAX_SEAMS
                + " of "
                + chosen.size()
                + " matches are; narrow them with --include"));
  }

  /**
   * Empty if a name is to be looked for in the files left out; only one model is held at a time.
   */
  private static Optional<TargetModel> readIfEnough(
      SourceTree tree, FileSelection files, List<SeamRequest> requests) {
    return Optional.of(TargetModel.read(tree, files))
        .filter(target -> files.leftOut().isEmpty() || !anyUnresolved(requests, target));
  }

  private static boolean anyUnresolved(List<SeamRequest> requests, TargetModel target) {
    return requests.stream()
        .anyMatch(
            request ->
                request.files().isEmpty()
                    && request.resolve(target.functions(), target.graph()) == null);
  }

  /** The functions in scope, clearest evidence first. */
  private static List<FunctionModel> choose(
      List<SeamRequest> requests, TargetModel target, Map<FunctionModel, Detection> findings) {
    List<FunctionModel> chosen =
        new ArrayList<>(requests.isEmpty() ? findings.keySet() : List.of());
    for (SeamRequest request : requests) {
      if (request.symbol().isEmpty()) {
        Set<String> files = Set.copyOf(request.files());
        List<FunctionModel> found =
            findings.keySet().stream().filter(function -> files.contains(function.path())).toList();
        // With nothing but dense algebra there, its functions go to Gate C, which says so.
        chosen.addAll(
            found.isEmpty()
                ? DenseAlgebra.ifNothingElse(
                    target.functions().stream()
                        .filter(function -> files.contains(function.path()))
                        .toList())
                : found);
      } else {
        FunctionModel named = request.resolve(target.functions(), target.graph());
        if (named == null) {
          throw request.unknown(target);
        }
        chosen.add(named);
        findings.computeIfAbsent(named, Patterns::own);
      }
    }
    chosen.sort(
        Comparator.comparing(findings::get, Comparator.nullsLast(Detection.CLEAREST_FIRST)));
    return chosen;
  }
}
