package warpeval.engine.routes;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.engine.contract.Judges;
import warpeval.engine.work.Definitions;
import warpeval.engine.work.Recorder;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.verdict.Scores;

/** The routes that apply to a seam whatever it computes: its framework's compiler, and threads. */
public record SwitchRoutes(
    Recorder recorder,
    Snapshot snapshot,
    Judges judges,
    Libraries libraries,
    PatchWriter writer,
    Seam seam)
    implements RouteSource {
  private static final Map<String, SwitchRoute> COMPILER_OF_TYPE =
      Map.of(
          "Tensor", SwitchRoute.TORCH_COMPILE,
          "Parameter", SwitchRoute.TORCH_COMPILE,
          "ArrayImpl", SwitchRoute.JAX_JIT);

  @Override
  public List<RouteDraft> routes() {
    List<Scores.Input> arrays = judges.ofCalls().today().traits().arrays();
    Set<SwitchRoute> compilers = EnumSet.noneOf(SwitchRoute.class);
    arrays.stream()
        .flatMap(input -> Stream.ofNullable(COMPILER_OF_TYPE.get(input.type())))
        .forEach(compilers::add);
    if (compilers.isEmpty() && libraries.allows(SwitchRoute.NUMBA.requires())) {
      compilers.add(SwitchRoute.NUMBA);
    }
    Stream<Fact> serial =
        recorder.evaluation().facts().about(seam).stream()
            .filter(
                fact -> fact.key() == FactKey.THREADS && fact.standing() == Fact.Standing.OBSERVED)
            .filter(fact -> fact.source().place().matches(Pattern.quote(seam.path()) + ":\\d+"))
            .limit(1);
    return Stream.concat(
            compilers.stream().map(route -> compiler(route, arrays)), serial.map(this::threads))
        .toList();
  }

  private RouteDraft compiler(SwitchRoute route, List<Scores.Input> arrays) {
    Optional<String> already =
        Definitions.source(snapshot, seam).stream()
            .takeWhile(line -> !line.strip().startsWith("def "))
            .filter(route::appliedBy)
            .findFirst()
            .map(
                line ->
                    "today's code is compiled already (%s \"%s\")"
                        .formatted(seam.location(), line.strip()));
    Optional<String> objects =
        arrays.stream()
            .filter(input -> route == SwitchRoute.NUMBA && input.name().contains("."))
            .findFirst()
            .map(
                input ->
                    "numba.njit takes no Python objects, and the seam is given " + input.name());
    return switching(
        libraries.notingInstalled(rowOf(route), route.requires()),
        () -> already.or(() -> objects).or(() -> libraries.unavailable(route.requires())),
        () ->
            writer.ofCompiler(route, arrays.stream().map(Scores.Input::dtype).distinct().toList()));
  }

  private RouteDraft threads(Fact fact) {
    int line = Integer.parseInt(fact.source().place().replaceFirst(".*:", ""));
    String setting = fact.value().contains("=") ? fact.value().replaceFirst("=.*", "") : null;
    String proof =
        "the setting at " + fact.source().cite() + " is in no form that the tool can edit";
    return switching(
        rowOf(SwitchRoute.THREADS),
        () -> writer.ofThreads(setting, line).isPresent() ? Optional.empty() : Optional.of(proof),
        () -> writer.ofThreads(setting, line).orElseThrow());
  }

  private static Route rowOf(SwitchRoute route) {
    return Route.named(route.word(), route.title(), Route.Author.TOOL);
  }

  private RouteDraft switching(
      Route row, Supplier<Optional<String>> unavailable, Supplier<RoutePatch> draft) {
    return new RouteDraft(row, unavailable, () -> writer.deliver(row.name(), draft.get()), null);
  }
}
