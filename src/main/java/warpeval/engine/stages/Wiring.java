package warpeval.engine.stages;

import java.nio.file.Path;
import java.util.List;
import warpeval.engine.census.CensusTaker;
import warpeval.engine.census.FirstRun;
import warpeval.engine.census.FloorTaker;
import warpeval.engine.census.Passes;
import warpeval.engine.census.SecondCensus;
import warpeval.engine.contract.Binder;
import warpeval.engine.contract.Judges;
import warpeval.engine.contract.Lowerer;
import warpeval.engine.contract.NamedOracle;
import warpeval.engine.contract.Oracles;
import warpeval.engine.contract.Scorer;
import warpeval.engine.routes.AuthorCommand;
import warpeval.engine.routes.BuiltInRoutes;
import warpeval.engine.routes.CompiledRoutes;
import warpeval.engine.routes.CudaBuild;
import warpeval.engine.routes.Ladder;
import warpeval.engine.routes.Libraries;
import warpeval.engine.routes.OutsidePatches;
import warpeval.engine.routes.PatchCheck;
import warpeval.engine.routes.PatchWriter;
import warpeval.engine.routes.Preflight;
import warpeval.engine.routes.RecipeRoutes;
import warpeval.engine.routes.RouteTrial;
import warpeval.engine.routes.SkeletonWriter;
import warpeval.engine.routes.SwitchRoutes;
import warpeval.engine.routes.WorkloadTrial;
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
import warpeval.engine.work.Recorder;
import warpeval.engine.work.TargetWatch;
import warpeval.engine.work.UserCommands;
import warpeval.engine.work.Variant;
import warpeval.io.Disk;
import warpeval.io.SourceFile;
import warpeval.measure.lab.Lab;
import warpeval.measure.records.Records;
import warpeval.protocol.measured.Census;
import warpeval.protocol.routes.Solution;
import warpeval.protocol.target.Seam;
import warpeval.repo.Snapshot;
import warpeval.report.directory.ReportDirectory;
import warpeval.solutions.Recipes;

/** Builds the parts of one command's approved work, and hands each of them what it uses. */
public final class Wiring implements AutoCloseable {
  private final Session session;
  private final Snapshot snapshot;
  private final Lab lab;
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
    lab =
        new Lab(
            session.evaluation().authorization().orElseThrow(),
            host.runner(),
            Disk.folder(session.folder().scratch()),
            Path.of(session.folder().places().repo()),
            host.environment(),
            host.progress());
    lab.endStrays();
    Path built = lab.scratch().resolve("built");
    Disk.delete(built);
    recipes = new Recipes(lab.tools().resolve("recipes"));
    // Another release may have left modules that this one no longer has.
    Disk.mirror(host.bundle().path("scripts/warp_eval"), lab.tools().resolve("warp_eval"));
    Disk.mirror(host.bundle().path("scripts/measure.py"), lab.tools().resolve("measure.py"));
    Disk.mirror(host.bundle().path("templates/recipes"), recipes.folder());
    SourceFile.provide(lab.scratch(), snapshot.paths(), snapshot::read);
    report = session.report().open();
    recorder = new Recorder(session, report, lab);
    gaps = new Gaps(recorder);
    budget = new Budget(recorder, lab, startedNanos);
    environment = new Environment(session, lab, snapshot);
    targetWatch = new TargetWatch(session);
    captures = new Captures(lab.scratch());
    commands =
        new UserCommands(recorder, environment, captures, targetWatch, session.placeholders());
    copies =
        new Copies(
            recorder,
            snapshot,
            report,
            environment,
            new Builds(recorder, commands, built),
            lab.copies());
    // A cluster that cannot be reached is said before any work, not after the installs.
    lab.scheduler();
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
            new Stage9Deliver(recorder, gaps, session.report(), lab));
    return new Pipeline(recorder, gaps, lab, stages);
  }

  public PatchCheck patchCheck(Seam seam, Solution written) {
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
        () -> new Chains(recorder, snapshot, binder(), this::lowerer),
        chosen -> new Selection(recorder, binder(), this::floorTaker, recorder.census(), chosen));
  }

  private Stage3Hypotheses hypotheses(Seam seam) {
    return new Stage3Hypotheses(recorder, snapshot, recipes, binder(), lowerer(seam), seam);
  }

  private Stage4Contract contract(Seam seam) {
    var oracles =
        new Oracles(recorder, recipes, new NamedOracle(recorder, snapshot), judges(seam), seam);
    return new Stage4Contract(recorder, recipes, oracles, judges(seam), seam);
  }

  private Stage5Baselines baselines(Seam seam) {
    return new Stage5Baselines(
        recorder, builtIn(seam), outside(seam, false), ladder(seam), sweeper(seam), seam);
  }

  private Stage6Prototype prototype(Seam seam) {
    return new Stage6Prototype(
        recorder,
        deviceProbe(),
        builtIn(seam),
        outside(seam, true),
        ladder(seam),
        preflight(seam),
        new CudaBuild(recorder, environment, copies, seam),
        baselines(seam),
        seam);
  }

  private Stage7Benchmark benchmark(Seam seam) {
    return new Stage7Benchmark(recorder, sweeper(seam), prototype(seam), seam);
  }

  private Passes passes() {
    return new Passes(recorder, environment, copies, commands, captures, Variant.TODAY);
  }

  private CensusTaker censusTaker() {
    return new CensusTaker(recorder, environment, passes(), captures);
  }

  private FloorTaker floorTaker(Variant code, Census census, boolean forTheGate) {
    return new FloorTaker(recorder, environment, passes().on(code), captures, census, forTheGate);
  }

  private Binder binder() {
    return new Binder(
        recorder, environment, copies, captures, recipes, new NamedOracle(recorder, snapshot));
  }

  private Lowerer lowerer(Seam seam) {
    return new Lowerer(recorder, environment, copies, captures, seam);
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
            new CompiledRoutes(recorder, lowerer(seam), libraries(), writer(seam), seam),
            new SwitchRoutes(recorder, snapshot, judges(seam), libraries(), writer(seam), seam)));
  }

  private OutsidePatches outside(Seam seam, boolean onWarp) {
    var skeletons = new SkeletonWriter(snapshot, lowerer(seam), libraries(), writer(seam));
    return new OutsidePatches(
        recorder,
        new AuthorCommand(session, snapshot, lab, copies, commands, skeletons, seam),
        seam,
        onWarp);
  }

  private Preflight preflight(Seam seam) {
    return new Preflight(recorder, environment, copies, captures, libraries(), seam);
  }

  private Ladder ladder(Seam seam) {
    return new Ladder(recorder, trials(seam), seam);
  }

  private RouteTrial.Factory trials(Seam seam) {
    return (route, written) -> {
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
          lab.outputFromNow(),
          route,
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
    return new SweepJobs(recorder, environment, lab, copies, targetWatch);
  }

  private WholeRuns wholeRuns(SweepJob job, List<Seam> seams) {
    return new WholeRuns(recorder, environment, commands, captures, job, seams);
  }

  private Records recordJudge() {
    return new Records(session.host().admitsTestDouble());
  }

  @Override
  public void close() {
    lab.scheduler().close();
  }
}
