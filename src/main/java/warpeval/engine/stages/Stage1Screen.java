package warpeval.engine.stages;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.engine.session.Host;
import warpeval.engine.session.Preview;
import warpeval.engine.session.Session;
import warpeval.engine.session.Setups;
import warpeval.engine.session.Status;
import warpeval.evidence.packet.Costs;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Places;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.gates.Gates;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.gates.ShareGate;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.shares.UserProfileShare;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;
import warpeval.recipes.Recipes;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.screen.ScreenScope;
import warpeval.screen.Screener;
import warpeval.screen.Screening;
import warpeval.screen.manifests.Manifests;
import warpeval.screen.policy.Document;
import warpeval.screen.policy.Policy;
import warpeval.screen.policy.PolicyReader;

/** Stage 1: reads the target, checks the gates, and previews the scope. It starts no process. */
public final class Stage1Screen {
  private static final int MOST_UNREAD_NOTICES = 5;

  private Stage1Screen() {}

  /** Nothing is stored until all the input has been read, so bad input leaves nothing behind. */
  public static Status run(StartOptions options, @Nullable Path config) {
    Host host = options.host();
    Event.Configured settings = options.settings();
    Optional<Intent> answer = options.intent();
    List<Path> packages = options.packages();
    var places =
        new Places(
            Places.VERSION,
            options.repo().toString(),
            host.workingDirectory().toString(),
            host.clock().instant().toString(),
            config == null ? null : config.toString(),
            packages.stream().map(Path::toString).toList(),
            options.out().map(Path::toString).orElse(null),
            null);
    try (Snapshot snapshot = Snapshots.withPackages(options.openTarget(), packages)) {
      List<Document> context = options.context();
      List<Event> findings = read(snapshot, context, options);
      EvaluationFolder folder = host.state().create(snapshot.target().name());
      folder.savePins(snapshot.pins());
      snapshot.keepIn(folder.kept());
      Disk.write(folder.context(), Json.pretty(context));
      try (var session = new Session(host, folder, places)) {
        session.record(
            new Event.Started(
                folder.id(), snapshot.target(), LocalDate.now(host.clock()).toString()));
        session.record(settings);
        findings.forEach(session::record);
        ScreenScope scope = options.scope();
        if (scope.seams().isEmpty()) {
          session.record(new Event.Unnarrowed(scope.include(), scope.exclude()));
        }
        answer.ifPresent(intent -> session.record(new Event.IntentAnswered(intent)));
        settle(session);
        // This makes the evaluation visible to other commands, so it comes last.
        folder.save(places);
        return session.status();
      }
    }
  }

  private static List<Event> read(Snapshot snapshot, List<Document> context, StartOptions options) {
    List<Fact> stated = options.facts();
    Optional<Costs> profile = options.profile();
    Screening found = screen(snapshot, options, profile.map(Costs::profile).orElse(null));
    requirePlaced(stated, found.seams());
    Setups setups =
        Setups.find(
            options.host(), options.repo(), snapshot, options.plan(), found.importedPackages());
    Manifests manifests = setups.manifests();
    Policy policy =
        found.seams().isEmpty()
            ? new Policy(List.of(), List.of())
            : PolicyReader.read(snapshot, context, found.seams());
    List<Fact> facts =
        Stream.of(
                found.facts(),
                manifests.facts(),
                policy.facts(),
                profile.map(Costs::facts).orElse(List.of()),
                stated)
            .flatMap(List::stream)
            .toList();
    List<String> notices =
        Stream.of(
                snapshot.notices().stream(),
                unread(manifests.unreadable()),
                unread(policy.unread()))
            .flatMap(lines -> lines)
            .toList();
    return List.of(
        new Event.Screened(
            found.seams(),
            found.coverage(),
            manifests.dependencies(),
            found.importedPackages(),
            notices,
            found.profile()),
        new Event.FactsLearned(facts),
        setups.found());
  }

  private static Stream<String> unread(List<Source> files) {
    int more = files.size() - MOST_UNREAD_NOTICES;
    return Stream.concat(
        files.stream()
            .limit(MOST_UNREAD_NOTICES)
            .map(source -> "Not read: " + source.place() + ": " + source.quote()),
        more > 0 ? Stream.of("Not read: " + more + " more in the manifests.") : Stream.empty());
  }

  /** A workload may run code that only looks like a test or an example. */
  private static Screening screen(
      Snapshot snapshot, StartOptions options, @Nullable Profile profile) {
    ScreenScope scope = options.scope();
    Screening usual = Screener.screen(snapshot, scope, profile);
    boolean mayHaveMissedIt =
        usual.seams().isEmpty()
            && usual.coverage().leftOut() > 0
            && scope.seams().isEmpty()
            && scope.include().isEmpty()
            && options.plan().get(Plan.Part.WORKLOAD).isPresent();
    return mayHaveMissedIt
        ? Screener.screen(
            snapshot, new ScreenScope(List.of(), List.of("**"), scope.exclude()), profile)
        : usual;
  }

  public static void requirePlaced(List<Fact> facts, List<Seam> seams) {
    for (Fact fact : facts) {
      if (!fact.scope().isEmpty() && seams.stream().noneMatch(fact::covers)) {
        throw new UserError(
            "The fact %s@%s covers no seam. After %s, give a folder, a file or PATH::SYMBOL."
                .formatted(
                    fact.key().key(),
                    fact.scope(),
                    fact.standing() == Fact.Standing.CONFIRMED ? "--for" : "the @"));
      }
    }
  }

  /** Checks the gates on the facts as they now stand, and previews what is left. */
  public static void settle(Session session) {
    Evaluation evaluation = session.evaluation();

    Map<String, Removal> removals = new TreeMap<>();
    List<Seam> small = new ArrayList<>();
    for (Seam seam : evaluation.screened().seams()) {
      StatedFacts stated = evaluation.facts().stated(seam);
      Optional<Removal> removal =
          new Gates(stated, evaluation.answer(), evaluation.settings()).check();
      if (removal.isEmpty()) {
        removal =
            UserProfileShare.of(evaluation, seam)
                .flatMap(UserProfileShare::forGate)
                .flatMap(
                    ceiling ->
                        new ShareGate(seam, stated, evaluation.settings()).check(ceiling, 1));
        removal.ifPresent(alone -> small.add(seam));
      }
      removal.ifPresent(found -> removals.put(seam.id(), found));
    }
    UserProfileShare.largeTogether(evaluation, small).forEach(seam -> removals.remove(seam.id()));
    var checked = new Event.GatesChecked(removals);
    Evaluation gated = evaluation.with(checked);
    if (gated.candidates().isEmpty()) {
      session.recordChange(checked);
    } else {
      session.recordChange(
          checked, new Event.Previewed(Preview.scope(gated, Recipes.of(session.host().bundle()))));
    }
  }
}
