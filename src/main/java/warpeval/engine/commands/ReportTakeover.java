package warpeval.engine.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.choices.Choices;
import warpeval.engine.session.Host;
import warpeval.engine.session.Session;
import warpeval.engine.session.Setups;
import warpeval.engine.stages.Stage1Screen;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.journal.Places;
import warpeval.journal.Withheld;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.target.Target;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.report.document.ReportFiles;
import warpeval.validate.common.Validation;

/** Takes over an evaluation from a report directory that was begun on another machine. */
record ReportTakeover(Host host, Path directory, Path repo, Choices typed) {
  private static final List<Plan.Part> OF_THE_OLD_HOST =
      List.of(
          Plan.Part.PYTHON, Plan.Part.DEVICE, Plan.Part.RUNNER, Plan.Part.SBATCH, Plan.Part.WAIT);

  /** Returns the id that it has here. Nothing is stored until the directory has been checked. */
  String adopt() {
    host.state().requireWritable();
    Path journal = directory.resolve(ReportFiles.JOURNAL);
    Evaluation evaluation = read(journal);
    Settings present = evaluation.settings();
    Settings settings =
        host.located(typed.settings()).over(present.with(present.plan().without(OF_THE_OLD_HOST)));
    requireWholeCommands(settings.plan());
    Target target = evaluation.start().target();
    Path list = directory.resolve(ReportFiles.TARGET_FILES);
    Path root = Snapshots.folderIn(repo, target, list);
    List<Path> packages = Setups.packages(host, root, settings.plan(), target.packages());
    try (Snapshot snapshot = Snapshots.recognize(root, target, packages, list)) {
      var places =
          new Places(
              Places.VERSION,
              root.toString(),
              host.workingDirectory().toString(),
              host.clock().instant().toString(),
              null,
              packages.stream().map(Path::toString).toList(),
              null,
              directory.toString());
      EvaluationFolder folder = host.state().create(target.name());
      folder.savePins(snapshot.pins());
      snapshot.keepIn(folder.kept());
      Disk.copy(journal, folder.journal());
      try (var session = new Session(host, folder, places)) {
        session.record(new Event.Moved(LocalDate.now(host.clock()).toString()));
        session.record(new Event.Configured(settings, Settings.NONE));
        List<String> imported = evaluation.screened().importedPackages();
        session.record(Setups.find(host, root, snapshot, settings.plan(), imported).found());
        Stage1Screen.settle(session);
        folder.save(places);
      }
      return folder.id();
    }
  }

  private static void requireWholeCommands(Plan plan) {
    String lacking =
        Plan.COMMANDS.stream()
            .flatMap(
                part ->
                    plan
                        .get(part)
                        .filter(Withheld::isNamedIn)
                        .map(
                            command ->
                                "--"
                                    + part.name().toLowerCase(Locale.ROOT)
                                    + " "
                                    + Quoting.oneLine(Quoting.shell(command)))
                        .stream())
            .collect(Collectors.joining(" "));
    if (!lacking.isEmpty()) {
      throw new UserError(
          "The values of the variables that a command sets stayed on the machine where it was"
              + " given. Run this again with each $WITHHELD name replaced by its value: "
              + lacking);
    }
  }

  private Evaluation read(Path journal) {
    if (!Files.isRegularFile(journal)) {
      throw new UserError(
          directory
              + " has no results/journal.jsonl. Name a whole report directory that warp-eval"
              + " wrote.");
    }
    requireNoLinks(directory);
    Validation validation = host.validator().validate(directory, null);
    if (!validation.valid()) {
      throw new UserError(
          directory
              + " does not validate, so it may have been changed on the way. `validate` says where;"
              + " copy it again.");
    }
    Evaluation evaluation = Journal.read(journal);
    evaluation.selected().stream()
        .flatMap(seam -> seam.routes().stream())
        .flatMap(solution -> Stream.ofNullable(solution.patch()))
        .filter(patch -> !patch.file().matches("solutions/[\\w.-]+"))
        .forEach(
            patch -> {
              throw new UserError(
                  "The journal in "
                      + directory
                      + " names a patch outside solutions/. Copy the directory again.");
            });
    return evaluation;
  }

  /** The work writes into the directory, and a link would lead those writes elsewhere. */
  private static void requireNoLinks(Path folder) {
    for (Path entry : Disk.list(folder)) {
      if (Files.isSymbolicLink(entry)) {
        throw new UserError(
            entry
                + " is a symbolic link, which no report has. Copy the directory with real files.");
      }
      requireNoLinks(entry);
    }
  }
}
