package warpeval.engine.session;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.PatternClass;
import warpeval.protocol.target.Seam;
import warpeval.solutions.Recipe;
import warpeval.solutions.Recipes;

/** Works out what an approval would cover. */
public final class Preview {
  public static final String NUMPY = "numpy";
  public static final String NVML = "nvidia-ml-py";

  private Preview() {}

  public static Scope scope(Evaluation evaluation, Recipes recipes) {
    Settings settings = evaluation.settings();
    Set<PatternClass> served =
        recipes.all().stream()
            .flatMap(recipe -> recipe.patterns().stream())
            .collect(Collectors.toSet());
    boolean builds = settings.plan().get(Plan.Part.PYTHON).isEmpty();
    List<String> own = builds ? required(evaluation) : List.of(NUMPY);
    Set<String> forRoutes =
        Stream.concat(
                recipes.baselineRoutes().stream().map(Recipe.Route::requires),
                Stream.of(BackEnd.NUMBA.word()))
            .collect(Collectors.toSet());
    Stream<Dependency> optional =
        builds
            ? extras(evaluation).stream()
            : evaluation.screened().dependencies().stream()
                .filter(each -> forRoutes.contains(each.name()) && !each.name().equals(NUMPY));
    Set<Seam> found = Set.copyOf(evaluation.foundByProfile());
    List<Seam> listed =
        evaluation.candidates().stream().filter(seam -> !found.contains(seam)).toList();
    return new Scope(
        evaluation.start().target().commit(),
        listed.stream().map(Seam::id).toList(),
        listed.stream()
            .filter(
                seam ->
                    Optional.ofNullable(seam.match())
                        .filter(match -> !served.contains(match.pattern()))
                        .isPresent())
            .map(Seam::id)
            .toList(),
        settings.plan(),
        Stream.concat(
                own.stream().filter(each -> !WarpRelease.isNamedBy(each)),
                Stream.of(WarpRelease.requirement(evaluation.screened().dependencies()), NVML))
            .distinct()
            .toList(),
        optional.map(Dependency::name).distinct().sorted().toList(),
        evaluation.last(Event.Unnarrowed.class).isPresent());
  }

  /** What a private environment starts with. The recipes' references need NumPy. */
  public static List<String> required(Evaluation evaluation) {
    List<Dependency> required =
        evaluation.screened().dependencies().stream()
            .filter(each -> each.extra().isEmpty())
            .toList();
    Stream<String> numpy =
        required.stream().anyMatch(each -> each.name().equals(NUMPY))
            ? Stream.empty()
            : Stream.of(NUMPY);
    return Stream.concat(required.stream().map(Dependency::requirement), numpy).distinct().toList();
  }

  public static List<Dependency> extras(Evaluation evaluation) {
    return evaluation.screened().dependencies().stream()
        .filter(each -> !each.extra().isEmpty())
        .toList();
  }
}
