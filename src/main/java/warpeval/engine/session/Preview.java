package warpeval.engine.session;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.WarpRelease;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.PatternClass;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipe;
import warpeval.recipes.Recipes;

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
        packages(evaluation),
        extras(evaluation, recipes),
        evaluation.last(Event.Unnarrowed.class).isPresent());
  }

  /** The recipes' references need NumPy. */
  private static List<String> packages(Evaluation evaluation) {
    List<String> added = evaluation.settings().plan().added();
    Set<String> replaced = added.stream().map(Dependency::nameIn).collect(Collectors.toSet());
    List<String> own =
        Stream.concat(
                evaluation.setup().built().stream()
                    .flatMap(build -> build.packages().stream())
                    .filter(each -> !replaced.contains(Dependency.nameIn(each))),
                added.stream())
            .toList();
    Stream<String> numpy =
        Stream.of(NUMPY)
            .filter(name -> own.stream().map(Dependency::nameIn).noneMatch(name::equals));
    String warp =
        added.stream()
            .filter(WarpRelease::isNamedBy)
            .findFirst()
            .orElseGet(() -> WarpRelease.requirement(evaluation.screened().dependencies()));
    return Stream.of(
            own.stream().filter(each -> !WarpRelease.isNamedBy(each)), numpy, Stream.of(warp, NVML))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  /** Beside the user's environment, only what a route may use. */
  private static List<String> extras(Evaluation evaluation, Recipes recipes) {
    Set<String> forRoutes =
        Stream.concat(
                recipes.baselineRoutes().stream().map(Recipe.Implementation::requires),
                Stream.of(BackEnd.NUMBA.word()))
            .collect(Collectors.toSet());
    Set<String> anyway =
        packages(evaluation).stream().map(Dependency::nameIn).collect(Collectors.toSet());
    return optional(evaluation)
        .map(Dependency::nameIn)
        .filter(name -> evaluation.setup().build() != null || forRoutes.contains(name))
        .filter(name -> !anyway.contains(name))
        .distinct()
        .sorted()
        .toList();
  }

  /** The requirements behind a scope's extras, and others. */
  public static Stream<String> optional(Evaluation evaluation) {
    return evaluation
        .setup()
        .built()
        .map(build -> build.ifNeeded().stream())
        .orElseGet(
            () -> evaluation.screened().dependencies().stream().map(Dependency::requirement));
  }
}
