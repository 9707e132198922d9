package warpeval.engine.authors;

import com.fasterxml.jackson.databind.node.ObjectNode;
import freemarker.core.PlainTextOutputFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Preview;
import warpeval.engine.session.Session;
import warpeval.engine.work.Definitions;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.Templates;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.routes.Audit;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;

/**
 * All that an author needs to write one patch.
 *
 * @param enable the setting that the patch must obey
 * @param compiler what the compiler said of the seam, if it was tried
 * @param timings each correct route's warm call so far
 * @param failures the compiler's route if that failed, and the earlier attempts of this kind
 * @param packages what a patch may import, beside the standard library
 * @param skeleton a diff to start from, once the evaluation has asked for this kind of patch
 * @param skeletonIsCompiled whether it holds what the compiler made of the seam
 * @param text the same for a person or a model
 */
public record Brief(
    String schema,
    String id,
    String label,
    Seam seam,
    String kind,
    int attempt,
    int attempts,
    String enable,
    String device,
    boolean optional,
    @Nullable String warpVersion,
    List<String> source,
    String oracle,
    List<Contract.Item> contract,
    Lowering.@Nullable Remarks compiler,
    long calls,
    Map<String, String> commands,
    List<Timing> timings,
    List<Failure> failures,
    List<String> packages,
    @Nullable String skeleton,
    boolean skeletonIsCompiled,
    Materials materials,
    String check,
    String handIn,
    String text) {
  /** A route without Warp, and its patch if it has one. */
  public record Timing(String name, String time, @Nullable String patch) {}

  /** An attempt, all that it failed, and its patch unless that was refused. */
  public record Failure(String note, List<String> checks, @Nullable String patch) {}

  public static Brief of(Session session, Snapshot snapshot, Seam seam, boolean onWarp) {
    Evaluation evaluation = session.evaluation();
    SeamState state = evaluation.of(seam);
    Contract contract = state.contract().orElseThrow();
    Plan plan = evaluation.settings().plan();
    String kind = onWarp ? Route.WARP : Route.BASELINE;
    Function<Route, Optional<String>> patch =
        route ->
            Optional.ofNullable(route.patch())
                .map(file -> session.folder().places().report() + "/" + file.file());
    UnaryOperator<String> command =
        verb ->
            "%s solution %s PATCH --seam %s --kind %s --id %s"
                .formatted(
                    session.host().command(), verb, state.label(), kind, session.folder().id());
    var facts =
        new Brief(
            "warp-eval/brief/v1",
            session.folder().id(),
            state.label(),
            seam,
            kind,
            state.attempts(onWarp).size() + 1,
            plan.number(Plan.Part.ATTEMPTS).orElseThrow(),
            PatchIntake.enable(seam, onWarp),
            plan.device(),
            evaluation.intent().equals(Optional.of(Intent.OPTIONAL)),
            evaluation
                .last(Event.DeviceProbed.class)
                .map(Event.DeviceProbed::warpVersion)
                .orElse(null),
            Definitions.source(snapshot, seam),
            contract.oracle(),
            contract.items(),
            state.lowering().map(Lowering::remarks).orElse(null),
            evaluation.census().orElseThrow().stage(seam).orElseThrow().calls(),
            commands(plan),
            timings(state, patch),
            failures(
                Stream.concat(state.failedCompiledRoute().stream(), state.attempts(onWarp).stream())
                    .toList(),
                patch),
            packages(evaluation.screened()),
            new Skeleton(session, seam, onWarp).written().map(Path::toString).orElse(null),
            new Skeleton(session, seam, onWarp).isCompiled(),
            Materials.of(session, snapshot, seam),
            command.apply("check"),
            command.apply("add"),
            "");
    String text =
        new Templates(
                session.host().bundle().path("templates/authors"), PlainTextOutputFormat.INSTANCE)
            .render("brief.md.ftl", facts);
    return Json.as(
        ((ObjectNode) Json.tree(facts))
            .put("text", Quoting.printable(session.placeholders().reveal(text))),
        Brief.class);
  }

  private static Map<String, String> commands(Plan plan) {
    Map<String, String> commands = new TreeMap<>();
    for (Plan.Part part : List.of(Plan.Part.WORKLOAD, Plan.Part.CHECK, Plan.Part.TESTS)) {
      plan.get(part)
          .ifPresent(command -> commands.put(part.name().toLowerCase(Locale.ROOT), command));
    }
    return commands;
  }

  private static List<Timing> timings(SeamState state, Function<Route, Optional<String>> patch) {
    return state.baselines().stream()
        .flatMap(
            name ->
                state.sweep().flatMap(sweep -> sweep.of(name, Regime.WARM)).stream()
                    .map(
                        warm ->
                            new Timing(
                                name,
                                Figures.time(warm.seconds()),
                                state.route(name).flatMap(patch).orElse(null))))
        .toList();
  }

  private static List<Failure> failures(
      List<Route> attempts, Function<Route, Optional<String>> patch) {
    return attempts.stream()
        .filter(route -> route.status() == Route.Status.FAILED)
        .map(
            route ->
                new Failure(
                    route.note(),
                    Optional.ofNullable(route.audit()).map(Audit::failures).orElse(List.of()),
                    patch.apply(route).orElse(null)))
        .toList();
  }

  private static List<String> packages(Event.Screened screened) {
    return Stream.of(
            Stream.of(Preview.NUMPY),
            screened.dependencies().stream().map(Dependency::name),
            screened.importedPackages().stream())
        .flatMap(names -> names)
        .distinct()
        .sorted()
        .toList();
  }
}
