package warpeval.engine.stages;

import java.nio.file.Path;
import java.util.List;
import warpeval.engine.authors.AuthorCommand;
import warpeval.engine.authors.OutsidePatches;
import warpeval.engine.authors.SkeletonWriter;
import warpeval.engine.census.CensusTaker;
import warpeval.engine.census.FirstRun;
import warpeval.engine.census.FloorTaker;
import warpeval.engine.census.Passes;
import warpeval.engine.census.SecondCensus;
import warpeval.engine.checks.CudaBuild;
import warpeval.engine.checks.PatchCheck;
import warpeval.engine.checks.Preflight;
import warpeval.engine.checks.RouteSettler;
import warpeval.engine.checks.RouteTrial;
import warpeval.engine.checks.WorkloadTrial;
import warpeval.engine.contract.Judges;
import warpeval.engine.contract.NamedOracle;
import warpeval.engine.contract.Oracles;
import warpeval.engine.contract.RecipeFitter;
import warpeval.engine.contract.Scorer;
import warpeval.engine.contract.SeamCompiler;
import warpeval.engine.routes.BuiltInRoutes;
import warpeval.engine.routes.CompiledRoutes;
import warpeval.engine.routes.Libraries;
import warpeval.engine.routes.PatchWriter;
import warpeval.engine.routes.RecipeRoutes;
import warpeval.engine.routes.SwitchRoutes;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.engine.sweep.Driver;
import warpeval.engine.sweep.JointSweep;
import warpeval.engine.sweep.SweepJob;
import warpeval.engine.sweep.SweepJobs;
import warpeval.engine.sweep.Sweeper;
import warpeval.engine.sweep.WholeRuns;
import warpeval.engine.work.Budget;
import warpeval.engine.work.Builds;
import warpeval.engine.work.Captures;
import warpeval.engine.work.Copies;
import warpeval.engine.work.DeviceProbe;
import warpeval.engine.work.Environment;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.PatchSet;
import warpeval.engine.work.Recorder;
import warpeval.engine.work.TargetWatch;
import warpeval.engine.work.UserCommands;
import warpeval.io.Disk;
import warpeval.io.SourceFile;
import warpeval.measure.records.Records;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.measured.Census;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;
import warpeval.recipes.Recipes;
import warpeval.repo.Snapshot;
import warpeval.report.directory.ReportDirectory;

/** Builds the parts of one command's approved work, and hands each of them what it uses. */
public final class Wiring implements AutoCloseable {
  private final Session session;
  private final Snapshot snapshot;
  private final Workspace workspace;
  private final ReportDirectory report;
  private final Recorder recorder;
  private final Gaps gaps;
  private final Budget budget;
  private final Recipes recipes;
  private final Environment environment;
  private final TargetWatch targetWatch;
  private final Captures captures;
  private final UserCommands commands;
  private final Copies copies;

  public Wiring(Session session, Snapshot snapshot) {
    long startedNanos = System.nanoTime();
    this.session = session;
    this.snapshot = snapshot;
    Host host = session.host();
    workspace =
        new Workspace(
            session.evaluation().authorization().orElseThrow(),
            host.runner(),
            Disk.folder(session.folder().scratch()),
            Path.of(session.folder().places().repo()),
            host.environment(),
            host.progress());
    workspace.endLeftovers();
    Path built = workspace.scratch().resolve("built");
    Disk.delete(built);
    recipes = new Recipes(workspace.tools().resolve("recipes"));
    // Another release may have left modules that this one no longer has.
    Disk.mirror(host.bundle().path("scripts/warp_eval"), workspace.tools().resolve("warp_eval"));
    Disk.mirror(host.bundle().path("scripts/measure.py"), workspace.tools().resolve("measure.py"));
    Disk.mirror(host.bundle().path("templates/recipes"), recipes.folder());
    SourceFile.provide(workspace.scratch(), snapshot.paths(), snapshot::read);
    report = session.report().open();
    recorder = new Recorder(session, report, workspace);
    gaps = new Gaps(recorder);
    budget = new Budget(recorder, workspace, startedNanos);
    environment = new Environment(session, workspace, snapshot);
    targetWatch = new TargetWatch(session);
    captures = new Captures(workspace.scratch());
    commands =
        new UserCommands(recorder, environment, captures, targetWatch, session.placeholders());
    copies =
        new Copies(
            recorder,
            snapshot,
            report,
            environment,
            new Builds(recorder, commands, built),
            workspace.copies());
    // A cluster that cannot be reached is said before any work, not after the installs.
    workspace.scheduler();
  }

  Pipeline pipeline() {
    var stages =
        new Pipeline.Stages(
            profile(),
            this::hypotheses,
            this::contract,
            this::baselines,
            new SecondCensus(recorder, gaps, censusTaker(), this::floorTaker),
            this::prototype,
            this::benchmark,
            new JointSweep(recorder, budget, sweepJobs(), this::wholeRuns, recordJudge()),
            new Stage8Summarize(recorder, gaps),
            new Stage9Deliver(recorder, gaps, session.report(), workspace));
    return new Pipeline(recorder, gaps, workspace, stages);
  }

  public PatchCheck patchCheck(Seam seam, Route written) {
    censusTaker().restoreCaptures();
    return new PatchCheck(
        preflight(seam),
        deviceProbe(),
        trials(seam),
        session.folder().id(),
        recorder.on(seam).label(),
        written);
  }

  public Environment environment() {
    return environment;
  }

  public DeviceProbe deviceProbe() {
    return new DeviceProbe(recorder, environment, session.host().admitsTestDouble());
  }

  private Stage2Profile profile() {
    return new Stage2Profile(
        session,
        recorder,
        gaps,
        deviceProbe(),
        new FirstRun(recorder, snapshot, passes(), session::context),
        censusTaker(),
        () -> new NestedSeams(recorder, snapshot, fitter(), this::seamCompiler),
        chosen -> new Selection(recorder, fitter(), this::floorTaker, recorder.census(), chosen));
  }

  private Stage3Hypotheses hypotheses(Seam seam) {
    return new Stage3Hypotheses(recorder, snapshot, recipes, fitter(), seamCompiler(seam), seam);
  }

  private Stage4Contract contract(Seam seam) {
    var oracles =
        new Oracles(recorder, recipes, new NamedOracle(recorder, snapshot), judges(seam), seam);
    return new Stage4Contract(recorder, recipes, oracles, judges(seam), seam);
  }

  private Stage5Baselines baselines(Seam seam) {
    return new Stage5Baselines(
        recorder, builtIn(seam), outside(seam, false), settler(seam), sweeper(seam), seam);
  }

  private Stage6Prototype prototype(Seam seam) {
    return new Stage6Prototype(
        recorder,
        deviceProbe(),
        builtIn(seam),
        outside(seam, true),
        settler(seam),
        preflight(seam),
        new CudaBuild(recorder, environment, copies, seam),
        baselines(seam),
        seam);
  }

  private Stage7Benchmark benchmark(Seam seam) {
    return new Stage7Benchmark(recorder, sweeper(seam), prototype(seam), seam);
  }

  private Passes passes() {
    return new Passes(recorder, environment, copies, commands, captures, PatchSet.TODAY);
  }

  private CensusTaker censusTaker() {
    return new CensusTaker(recorder, environment, passes(), captures);
  }

  private FloorTaker floorTaker(PatchSet code, Census census, boolean forTheGate) {
    return new FloorTaker(recorder, environment, passes().on(code), captures, census, forTheGate);
  }

  private RecipeFitter fitter() {
    return new RecipeFitter(
        recorder, environment, copies, captures, recipes, new NamedOracle(recorder, snapshot));
  }

  private SeamCompiler seamCompiler(Seam seam) {
    return new SeamCompiler(recorder, environment, copies, captures, seam);
  }

  private Judges judges(Seam seam) {
    return new Judges(recorder, environment, copies, commands, captures, recipes, seam);
  }

  private Libraries libraries() {
    return new Libraries(recorder, environment);
  }

  private PatchWriter writer(Seam seam) {
    return new PatchWriter(recorder, snapshot, report, environment, captures, recipes, seam);
  }

  private BuiltInRoutes builtIn(Seam seam) {
    return new BuiltInRoutes(
        List.of(
            new RecipeRoutes(recorder, recipes, libraries(), writer(seam), seam),
            new CompiledRoutes(recorder, seamCompiler(seam), libraries(), writer(seam), seam),
            new SwitchRoutes(recorder, snapshot, judges(seam), libraries(), writer(seam), seam)));
  }

  private OutsidePatches outside(Seam seam, boolean onWarp) {
    var skeletons = new SkeletonWriter(snapshot, seamCompiler(seam), libraries(), writer(seam));
    return new OutsidePatches(
        recorder,
        new AuthorCommand(session, snapshot, workspace, copies, commands, skeletons, seam),
        seam,
        onWarp);
  }

  private Preflight preflight(Seam seam) {
    return new Preflight(recorder, environment, copies, captures, libraries(), seam);
  }

  private RouteSettler settler(Seam seam) {
    return new RouteSettler(recorder, trials(seam), seam);
  }

  private RouteTrial.Factory trials(Seam seam) {
    return (draft, written) -> {
      Scorer scorer = judges(seam).ofCalls();
      var whole =
          new WorkloadTrial(
              recorder, copies, commands, captures, judges(seam).ofRuns(scorer), seam, written);
      return new RouteTrial(
          recorder,
          copies,
          libraries(),
          deviceProbe(),
          scorer,
          whole,
          workspace.outputFromNow(),
          draft,
          written);
    };
  }

  private Sweeper sweeper(Seam seam) {
    return new Sweeper(
        recorder,
        budget,
        sweepJobs(),
        this::wholeRuns,
        job ->
            new Driver(recorder, report, environment, captures, session.host().bundle(), job, seam),
        recordJudge(),
        seam);
  }

  private SweepJobs sweepJobs() {
    return new SweepJobs(recorder, environment, workspace, copies, targetWatch);
  }

  private WholeRuns wholeRuns(SweepJob job, List<Seam> seams) {
    return new WholeRuns(recorder, environment, commands, captures, job, seams);
  }

  private Records recordJudge() {
    return new Records(session.host().admitsTestDouble());
  }

  @Override
  public void close() {
    workspace.scheduler().close();
  }
}
