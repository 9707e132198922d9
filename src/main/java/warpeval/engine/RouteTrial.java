package warpeval.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.Json;
import warpeval.measure.PythonSide;
import warpeval.measure.Workload;
import warpeval.measure.WorkloadRun;
import warpeval.protocol.Audit;
import warpeval.protocol.Binding;
import warpeval.protocol.Census;
import warpeval.protocol.Contract;
import warpeval.protocol.Event;
import warpeval.protocol.Gap;
import warpeval.protocol.Intent;
import warpeval.protocol.Seam;
import warpeval.protocol.Solution;
import warpeval.repo.Patches;
import warpeval.solutions.AuditJudge;
import warpeval.solutions.Recipe;
import warpeval.solutions.RoutePatch;
import warpeval.solutions.WarpExtra;

/** Writes one route's patch, and puts it through the same checks as every other. */
record RouteTrial(Work work, Seam seam, Recipe.Route route) {
  private static final String ROUTE_SITE = "route";

  void close(Solution.Status status, String note) {
    Optional<Solution> earlier = work.on(seam).solution(route.name());
    settle(
        status,
        note,
        earlier.map(Solution::patch).orElse(null),
        earlier.map(Solution::audit).orElse(null),
        null);
  }

  void write() {
    SortedMap<String, byte[]> files = draft().files();
    Optional<byte[]> extra =
        work.evaluation()
            .last(Event.DeviceProbed.class)
            .filter(
                probe ->
                    onWarp() && work.evaluation().intent().equals(Optional.of(Intent.OPTIONAL)))
            .flatMap(probe -> WarpExtra.added(work.snapshot(), probe.warpVersion()));
    extra.ifPresent(manifest -> files.put(WarpExtra.FILE, manifest));
    byte[] diff = Patches.between(work.snapshot(), files);
    int added =
        (int)
            new String(diff, UTF_8)
                .lines()
                .filter(line -> line.startsWith("+") && !line.startsWith("+++"))
                .count();
    String file = work.report().addPatch(work.fileStem(seam) + "-" + route.name(), diff);
    String enable = RoutePatch.switchOf(seam) + "=" + route.name();
    settle(
        Solution.Status.WRITTEN,
        "",
        new Solution.Patch(
            file, draft().routeFile(), recipe().entry(), enable, null, added, extra.isPresent()),
        null,
        null);
  }

  void prove() {
    work.say("checking " + route.name() + " against the oracle");
    Solution.Patch patch =
        requireNonNull(work.on(seam).solution(route.name()).orElseThrow().patch());
    JsonNode today = scores(work.copies().baseline(), Solution.BASELINE, true);
    JsonNode ours;
    try {
      ours = scores(work.copies().variant(seam, route.name()), route.name(), true);
    } catch (PythonSide.NoReply crashed) {
      settle(Solution.Status.FAILED, String.valueOf(crashed.getMessage()), patch, null, null);
      return;
    }
    String file =
        work.saveJson(
            work.fileStem(seam) + "-" + route.name() + "-audit",
            ".json",
            ((ObjectNode) ours).set("incumbent", today.path("cases")));
    Audit audit = judge(file, today, ours);
    Optional<String> failure =
        audit.failures().stream()
            .findFirst()
            .or(
                () ->
                    wrongDevice(ours.path("devices").valueStream().map(JsonNode::asText).toList()))
            .or(this::workloadFailure);
    if (failure.isPresent()) {
      settle(
          Solution.Status.FAILED, route.name() + " failed on " + failure.get(), patch, audit, null);
      return;
    }
    requireMutantCaught(today);
    settle(Solution.Status.PASSED, "", patch, audit, route.mutant().title());
  }

  private JsonNode scores(Path copy, String variant, boolean withCaptures) {
    Contract contract = work.on(seam).contract().orElseThrow();
    Map<String, @Nullable Object> request =
        work.copies().request(seam, copy, work.on(seam).capture().orElseThrow().method());
    request.put("recipe", work.recipeFolder(contract.binding().recipe()));
    request.put("roles", contract.binding().roles());
    request.put("options", contract.binding().options());
    request.put("tolerance", contract.tolerance());
    request.put("captures", withCaptures);
    request.put(
        "route",
        variant.equals(Solution.BASELINE)
            ? null
            : Map.of("path", draft().routeFile(), "entry", recipe().entry()));
    return work.environment()
        .python()
        .ask("audit", request, copy, work.copies().switchedTo(seam, variant));
  }

  private static Audit judge(String file, JsonNode today, JsonNode ours) {
    return AuditJudge.judge(
        file, Json.as(today, AuditJudge.Scores.class), Json.as(ours, AuditJudge.Scores.class));
  }

  /** Checks that pass a broken patch say nothing about a sound one. */
  private void requireMutantCaught(JsonNode today) {
    work.say("checking that a broken " + route.name() + " fails");
    JsonNode mutant =
        scores(work.copies().fresh("mutant", draft().mutantFiles()), route.name(), false);
    if (judge("", today, mutant).regressed() == 0) {
      throw new Work.Lacking(
          Gap.Artifact.ORACLE,
          "the checks pass "
              + route.name()
              + " even when "
              + route.mutant().title()
              + ", so they prove nothing under this tolerance");
    }
  }

  private Optional<String> workloadFailure() {
    work.say("running the workload on " + route.name());
    Copies copies = work.copies();
    Census census = work.evaluation().census().orElseThrow();
    List<Seam> counted =
        work.evaluation().candidates().stream()
            .filter(
                other ->
                    other.equals(seam)
                        || census.stage(seam).orElseThrow().within().containsKey(other.id()))
            .toList();
    var routeSite = new Workload.Site(ROUTE_SITE, draft().routeFile(), recipe().entry(), 1, "");
    Path copy = copies.variant(seam, route.name());
    Map<String, String> variables = copies.switchedTo(seam, route.name());
    WorkloadRun run =
        copies.runWorkload(
            copy,
            Workload.Mode.TIME,
            Stream.concat(counted.stream().map(copies::site), Stream.of(routeSite)).toList(),
            variables);
    if (!run.finished().ok()) {
      return Optional.of("the whole workload, with " + run.finished().failure());
    }
    if (run.tally(ROUTE_SITE).calls() == run.tally(ROUTE_SITE).declined()) {
      return Optional.of("the whole workload: the patch handed every call to the present code");
    }
    return counted.stream()
        .flatMap(other -> census.stage(other).stream())
        .filter(stage -> stage.steadyCalls() && run.tally(stage.seam()).calls() != stage.calls())
        .findFirst()
        .map(
            stage ->
                "the whole workload: %s was called %d times, not %d"
                    .formatted(stage.seam(), run.tally(stage.seam()).calls(), stage.calls()))
        .or(() -> wrongDevice(run.devices()))
        .or(() -> copies.checkFailure(copy, variables).map(failure -> "--check, with " + failure));
  }

  private Optional<String> wrongDevice(List<String> launchedOn) {
    List<String> wanted = List.of(work.plan().device());
    return Optional.of("its device: kernels were launched on " + launchedOn + ", not on " + wanted)
        .filter(why -> onWarp() && !launchedOn.equals(wanted));
  }

  private void settle(
      Solution.Status status,
      String note,
      Solution.@Nullable Patch patch,
      @Nullable Audit audit,
      @Nullable String mutant) {
    work.record(
        new Event.SolutionSettled(
            seam.id(),
            new Solution(
                route.name(),
                route.title(),
                status,
                note,
                patch,
                audit,
                mutant,
                Solution.Author.RECIPE,
                1)));
  }

  private boolean onWarp() {
    return route.name().equals(Solution.WARP);
  }

  private Recipe recipe() {
    return work.recipes().named(binding().recipe());
  }

  private Binding binding() {
    return work.on(seam).contract().orElseThrow().binding();
  }

  private RoutePatch draft() {
    return new RoutePatch(work.recipes(), work.snapshot(), seam, binding(), route);
  }
}
