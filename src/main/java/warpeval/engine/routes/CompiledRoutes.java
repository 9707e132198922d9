package warpeval.engine.routes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warpeval.engine.contract.Lowerer;
import warpeval.engine.work.Work;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.state.SeamWork;
import warpeval.protocol.target.Seam;

/** The compiler's routes: its Warp patch, and one baseline printed from the same kernels. */
record CompiledRoutes(Work work, Seam seam) implements RouteSource {
  @Override
  public List<Route> routes() {
    return new Lowerer(work, seam)
        .lower()
        .filter(Lowering::serves)
        .map(this::routes)
        .orElse(List.of());
  }

  private List<Route> routes(Lowering lowering) {
    Optional<String> noNumba =
        refusal(lowering, BackEnd.NUMBA)
            .or(() -> new Libraries(work).unavailable(BackEnd.NUMBA.word()));
    List<Route> routes = new ArrayList<>();
    routes.add(route(lowering, BackEnd.NUMBA, BackEnd.NUMBA.route(), noNumba));
    if (noNumba.isPresent()) {
      routes.add(
          route(lowering, BackEnd.NUMPY, BackEnd.NUMPY.route(), refusal(lowering, BackEnd.NUMPY)));
    }
    routes.add(route(lowering, BackEnd.WARP, warpName(), Optional.empty()));
    return routes;
  }

  private Route route(
      Lowering lowering, BackEnd backEnd, String name, Optional<String> unavailable) {
    var modules = new Lowerer(work, seam);
    var writer = new PatchWriter(work, seam);
    String fault = requireNonNull(lowering.backEnds().get(backEnd.word())).fault();
    Solution row = Solution.named(name, backEnd.title(), Solution.Author.COMPILER);
    return new Route(
        unavailable.isEmpty() ? new Libraries(work).noting(row, List.of(backEnd.word())) : row,
        () -> unavailable,
        () -> writer.deliver(name, writer.ofModule(name, backEnd.title(), modules.module(backEnd))),
        () ->
            new Route.Mutant(
                fault, writer.ofModule(name, backEnd.title(), modules.mutant(backEnd))));
  }

  private static Optional<String> refusal(Lowering lowering, BackEnd backEnd) {
    return lowering.refusalOf(backEnd).map(Lowering.Remark::text);
  }

  private String warpName() {
    SeamWork state = work.on(seam);
    boolean taken =
        state
            .solution(Solution.WARP)
            .filter(row -> row.author() != Solution.Author.COMPILER)
            .isPresent();
    return taken || state.servedByRecipe() ? BackEnd.WARP.route() : Solution.WARP;
  }
}
