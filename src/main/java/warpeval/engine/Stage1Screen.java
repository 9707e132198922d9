package warpeval.engine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.evidence.HandWrittenProfile;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Places;
import warpeval.measure.HostProbes;
import warpeval.protocol.Ceiling;
import warpeval.protocol.Evaluation;
import warpeval.protocol.Event;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Gates;
import warpeval.protocol.Intent;
import warpeval.protocol.Removal;
import warpeval.protocol.Seam;
import warpeval.protocol.Settings;
import warpeval.protocol.ShareGate;
import warpeval.protocol.StatedFacts;
import warpeval.protocol.Target;
import warpeval.repo.InstalledPackages;
import warpeval.repo.Snapshot;
import warpeval.repo.Snapshots;
import warpeval.report.ReportDirectory;
import warpeval.screen.ScreenScope;
import warpeval.screen.Screener;
import warpeval.screen.Screening;
import warpeval.screen.manifests.Manifests;
import warpeval.screen.policy.Document;
import warpeval.screen.policy.PolicyReader;
import warpeval.solutions.Recipes;

/** Stage 1: reads the target, checks the gates, and previews the scope. It starts no process. */
record Stage1Screen(Host host, Choices typed, @Nullable Path config) {
  Status run(String location) {
    Path repo = locate(location);
    Choices file = ConfigFile.find(config, host.workingDirectory(), repo);
    Function<Choice, Choices> from = choice -> typed.orElse(choice, file);
    Function<Choice, List<String>> all = choice -> from.apply(choice).all(choice);
    // A config file that came with the repository speaks for the repository, not for the user.
    Fact.Rank fileRank =
        config == null && file.base().startsWith(repo) ? Fact.Rank.REPOSITORY : Fact.Rank.USER;

    var configured =
        new Event.Configured(located(host, typed.settings()), located(host, file.settings()));
    String python = configured.typed().over(configured.file()).python();
    List<Path> packages = InstalledPackages.find(all.apply(Choice.PACKAGE), python);
    Optional<Intent> answer = from.apply(Choice.INTENT).intent();
    Optional<Path> out = from.apply(Choice.OUT).path(Choice.OUT).map(ReportDirectory::requireFree);
    List<Document> context =
        all.apply(Choice.CONTEXT).stream()
            .map(name -> document(from.apply(Choice.CONTEXT).resolve(name), repo, "--context"))
            .toList();
    Optional<HandWrittenProfile> profile =
        from.apply(Choice.PROFILE)
            .path(Choice.PROFILE)
            .map(path -> document(path, repo, "--profile"))
            .map(read -> HandWrittenProfile.read(read.name(), read.text()));
    List<Fact> stated =
        Stream.concat(file.facts(fileRank).stream(), typed.facts(Fact.Rank.USER).stream()).toList();

    Choices pin = typed.all(Choice.WORKTREE).isEmpty() ? from.apply(Choice.REV) : typed;
    boolean worktree =
        (typed.all(Choice.REV).isEmpty() ? from.apply(Choice.WORKTREE) : typed)
            .all(Choice.WORKTREE)
            .contains("true");
    try (Snapshot snapshot =
        Snapshots.withPackages(
            Snapshots.open(repo, pin.one(Choice.REV).orElse(null), worktree), packages)) {
      Screening found =
          Screener.screen(
              snapshot,
              new ScreenScope(
                  all.apply(Choice.SEAM), all.apply(Choice.INCLUDE), all.apply(Choice.EXCLUDE)));
      requirePlaced(stated, found.seams());
      Manifests manifests = Manifests.read(snapshot);
      List<Fact> policy =
          found.seams().isEmpty() ? List.of() : PolicyReader.read(snapshot, context, found.seams());
      List<Fact> facts =
          Stream.of(
                  found.facts(),
                  manifests.facts(),
                  policy,
                  profile.map(HandWrittenProfile::facts).orElse(List.of()),
                  stated)
              .flatMap(List::stream)
              .toList();
      List<String> notices =
          Stream.concat(
                  snapshot.notices().stream(),
                  manifests.unreadable().stream()
                      .limit(2)
                      .map(source -> "Not read as a dependency: " + source.cite()))
              .toList();

      Target target = snapshot.target();
      EvaluationFolder folder = host.state().create(target.name());
      Disk.write(folder.pins(), Json.pretty(snapshot.pins()));
      folder.save(
          new Places(
              Places.VERSION,
              repo.toString(),
              host.workingDirectory().toString(),
              host.clock().instant().toString(),
              config == null ? null : config.toString(),
              packages.stream().map(Path::toString).toList(),
              out.map(Path::toString).orElse(null),
              null));
      try (var session = new Session(host, folder)) {
        session.record(
            new Event.Started(folder.id(), target, LocalDate.now(host.clock()).toString()));
        session.record(configured);
        session.record(
            new Event.Screened(
                found.seams(),
                found.coverage(),
                manifests.dependencies(),
                found.importedPackages(),
                notices,
                profile.map(HandWrittenProfile::profile).orElse(null)));
        session.record(new Event.FactsLearned(facts));
        answer.ifPresent(intent -> session.record(new Event.IntentAnswered(intent)));
        settle(session);
        return session.status();
      }
    }
  }

  private Path locate(String location) {
    Path state = host.state().path();
    if (Snapshots.isUrl(location)) {
      String name =
          location
              .replaceAll("(/\\.git)?/*$|[?#].*", "")
              .replaceFirst(".*[/:]", "")
              .replaceAll("[^\\w.-]|^\\.+", "_");
      return Snapshots.cloneInto(
          location, state.resolve("clones").resolve(UUID.randomUUID().toString()).resolve(name));
    }
    Path named = typed.resolve(location);
    Path repo = Files.exists(named) ? Disk.unchecked(named::toRealPath) : named;
    if (Files.isDirectory(repo) && (state.startsWith(repo) || state.startsWith(named))) {
      throw new UserError(
          "The state folder "
              + state
              + " is inside the target, where nothing may be written. Set WARP_EVAL_HOME to a"
              + " folder outside it.");
    }
    return repo;
  }

  private static Document document(Path file, Path repo, String role) {
    String text = TextFiles.read(file, role);
    return new Document(
        file.startsWith(repo) ? repo.relativize(file).toString() : Disk.name(file), text);
  }

  /** The settings with the interpreter as a path that exists. */
  static Settings located(Host host, Settings settings) {
    String name = settings.python();
    if (name == null) {
      return settings;
    }
    Path python =
        (name.contains("/")
                ? Optional.of(Path.of(name))
                : HostProbes.find(name, host.environment()))
            .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
            .orElseThrow(
                () ->
                    new UserError(
                        "--python "
                            + name
                            + " is not an executable file. Name an interpreter, such as"
                            + " .venv/bin/python."));
    return new Settings(List.of(), null, null, python.toString(), null, null, List.of())
        .over(settings);
  }

  static void requirePlaced(List<Fact> facts, List<Seam> seams) {
    for (Fact fact : facts) {
      if (!fact.scope().isEmpty() && seams.stream().noneMatch(fact::covers)) {
        throw new UserError(
            "The fact "
                + fact.key().key()
                + "@"
                + fact.scope()
                + " covers no seam. After the @, give a folder, a file or PATH::SYMBOL.");
      }
    }
  }

  /** Checks the gates on the facts as they now stand, and previews what is left. */
  static void settle(Session session) {
    Evaluation evaluation = session.evaluation();
    List<Fact> facts = evaluation.facts();
    Map<String, Removal> removals = new TreeMap<>();
    for (Seam seam : evaluation.screened().seams()) {
      var stated = new StatedFacts(facts, seam);
      new Gates(stated, evaluation.answer(), evaluation.settings())
          .check()
          .or(
              () ->
                  broughtCeiling(evaluation, seam, stated)
                      .flatMap(
                          ceiling ->
                              new ShareGate(seam, stated, evaluation.settings()).check(ceiling, 1)))
          .ifPresent(removal -> removals.put(seam.id(), removal));
    }
    session.recordChange(new Event.GatesChecked(removals));
    if (!session.evaluation().candidates().isEmpty()) {
      session.recordChange(
          new Event.Previewed(
              Preview.scope(session.evaluation(), Recipes.of(session.host().bundle()))));
    }
  }

  /**
   * A profile counts as representative until anything casts doubt on that and the user has not said
   * so.
   */
  private static Optional<Ceiling> broughtCeiling(
      Evaluation evaluation, Seam seam, StatedFacts stated) {
    return Optional.ofNullable(evaluation.screened().profile())
        .filter(
            profile ->
                stated
                        .holds(FactKey.REPRESENTATIVE)
                        .filter(fact -> fact.rank() == Fact.Rank.USER)
                        .isPresent()
                    || evaluation.facts().stream()
                        .noneMatch(
                            fact ->
                                fact.key() == FactKey.REPRESENTATIVE
                                    && fact.value().equals(Fact.NO)
                                    && fact.covers(seam)))
        .flatMap(profile -> profile.ceiling(seam));
  }
}
