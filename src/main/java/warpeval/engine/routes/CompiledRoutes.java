package warpeval.engine.routes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import warpeval.engine.contract.SeamCompiler;
import warpeval.engine.work.Recorder;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;

/** The compiler's routes: its Warp patch, the formulations that apply, and one baseline. */
public record CompiledRoutes(
    Recorder recorder,
    SeamCompiler seamCompiler,
    Libraries libraries,
    PatchWriter writer,
    Seam seam)
    implements RouteSource {
  @Override
  public List<RouteDraft> routes() {
    return seamCompiler.lower().filter(Lowering::serves).map(this::routes).orElse(List.of());
  }

  private List<RouteDraft> routes(Lowering lowering) {
    Optional<String> noNumba =
        refusal(lowering, BackEnd.NUMBA).or(() -> libraries.unavailable(BackEnd.NUMBA.word()));
    List<RouteDraft> routes = new ArrayList<>();
    routes.add(route(lowering, BackEnd.NUMBA, BackEnd.NUMBA.route(), () -> noNumba));
    if (noNumba.isPresent()) {
      routes.add(
          route(
              lowering,
              BackEnd.NUMPY,
              BackEnd.NUMPY.route(),
              () -> refusal(lowering, BackEnd.NUMPY)));
    }
    routes.add(route(lowering, BackEnd.WARP, warpName(), Optional::empty));
    lowering.formulations().stream()
        .filter(formulation -> !isAnothersName(formulation.route()))
        .map(formulation -> route(lowering, formulation, formulation.route(), this::plainFailure))
        .forEach(routes::add);
    return routes;
  }

  private RouteDraft route(
      Lowering lowering, BackEnd backEnd, String name, Supplier<Optional<String>> unavailable) {

    String fault = requireNonNull(lowering.backEnds().get(backEnd.word())).fault();
    Route row = Route.named(name, backEnd.title(), Route.Author.COMPILER);
    return new RouteDraft(
        unavailable.get().isEmpty() ? libraries.noting(row, List.of(backEnd.library())) : row,
        unavailable,
        () ->
            writer.deliver(
                name, writer.ofModule(name, backEnd.title(), seamCompiler.module(backEnd))),
        () ->
            new RouteDraft.Mutant(
                fault, writer.ofModule(name, backEnd.title(), seamCompiler.mutant(backEnd))));
  }

  private static Optional<String> refusal(Lowering lowering, BackEnd backEnd) {
    return lowering.refusalOf(backEnd).map(Lowering.Remark::text);
  }

  /** A formulation has the plain patch's kernels, and so its fault. */
  private Optional<String> plainFailure() {
    return recorder
        .on(seam)
        .route(warpName())
        .filter(plain -> plain.status() == Route.Status.FAILED)
        .map(plain -> "it has the kernels of " + plain.name() + ", which failed");
  }

  private String warpName() {
    return isAnothersName(Route.WARP) || recorder.on(seam).servedByRecipe()
        ? BackEnd.WARP.route()
        : Route.WARP;
  }

  private boolean isAnothersName(String name) {
    return recorder
        .on(seam)
        .route(name)
        .filter(row -> row.author() != Route.Author.COMPILER)
        .isPresent();
  }
}
