package warpeval.engine.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.engine.session.Session;
import warpeval.engine.stages.Stage1Screen;
import warpeval.io.UserError;
import warpeval.journal.Places;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.state.State;
import warpeval.report.directory.ReportDirectory;

/** What a later command, or an edit of the config file, changes about an evaluation. */
record Amendment(Session session, Choices typed, List<Fact> confirmed) {
  Amendment(Session session, Choices typed) {
    this(session, typed, List.of());
  }

  /**
   * Returns whether the user has seen or typed all of the scope that results. If so, and the scope
   * was approved before, it is approved still.
   */
  boolean apply() {
    Evaluation before = session.evaluation();
    Places places = session.folder().places();
    Event.Configured earlier = before.last(Event.Configured.class).orElseThrow();
    // A target that moved took its config file along, which is no change to the file.
    Settings file =
        Files.isDirectory(Path.of(places.repo()))
            ? session.host().located(configFile(places).settings())
            : earlier.file();
    Settings flags = session.host().located(typed.settings()).over(earlier.typed());
    var now = (Event.Configured) session.journal().stored(new Event.Configured(flags, file));
    List<Fact> facts =
        Stream.concat(typed.facts(Fact.Rank.USER).stream(), confirmed.stream()).toList();
    Optional<Intent> answer =
        typed.intent().filter(intent -> !before.answer().equals(Optional.of(intent)));
    Optional<Path> out = typed.path(Choice.OUT);
    requireOpen(
        before,
        now.typed().over(now.file()).overDefaults(),
        facts.stream().anyMatch(fact -> !answersOpenQuestion(before, fact)) || answer.isPresent());
    Stage1Screen.requirePlaced(facts, before.screened().seams());
    out.filter(directory -> !directory.toString().equals(places.report()))
        .ifPresent(directory -> moveReport(places, directory));

    session.recordChange(now);
    if (!facts.isEmpty()) {
      session.record(new Event.FactsLearned(facts));
    }
    answer.ifPresent(intent -> session.record(new Event.IntentAnswered(intent)));
    Stage1Screen.settle(session);

    Evaluation after = session.evaluation();
    boolean seen =
        seen(before.scope(), after.scope(), now.typed())
            && (after.setup().build() == null || after.setup().equals(before.setup()));
    if (seen
        && before.authorization().isPresent()
        && after.state() == State.AWAITING_AUTHORIZATION) {
      session.record(new Event.Approved(after.scope().orElseThrow(), ""));
    }
    session.report().refresh();
    return seen;
  }

  static Choices configFile(Places places) {
    return ConfigFile.find(
        places.config() == null ? null : Path.of(places.config()),
        Path.of(places.startedFrom()),
        Path.of(places.repo()));
  }

  /** Gate B's question comes after other seams have results, and touches none of them. */
  private static boolean answersOpenQuestion(Evaluation before, Fact fact) {
    return fact.key() == FactKey.FIXED_BOUNDARY
        && before.selected().stream()
            .noneMatch(state -> fact.covers(state.seam()) && fact.value().equals(Fact.YES));
  }

  /** True if no seam was added, and each command was either previewed or typed by the user. */
  private static boolean seen(Optional<Scope> previewed, Optional<Scope> now, Settings typed) {
    return previewed.isPresent()
        && previewed.get().seams().containsAll(now.orElseThrow().seams())
        && typed
            .plan()
            .over(previewed.get().plan())
            .equals(typed.plan().over(now.orElseThrow().plan()));
  }

  /** Gate F speaks of one workload, and says nothing of another. */
  private static boolean reopens(Evaluation before, Settings wanted) {
    return before.selected().isEmpty()
        && !wanted
            .plan()
            .get(Plan.Part.WORKLOAD)
            .equals(before.settings().plan().get(Plan.Part.WORKLOAD));
  }

  /** What results already rest on cannot change under them. */
  private static void requireOpen(Evaluation before, Settings wanted, boolean newFacts) {
    Settings present = before.settings();
    boolean ended =
        before.census().isPresent() && before.abort().isPresent() && !reopens(before, wanted);
    if (before.selected().isEmpty() && !ended) {
      return;
    }
    Map<String, Boolean> changed = new LinkedHashMap<>();
    changed.put("the facts and the intent", newFacts);
    Map.of(
            Plan.Part.WORKLOAD,
            "the workload",
            Plan.Part.CHECK,
            "the check",
            Plan.Part.BUILD,
            "the build step",
            Plan.Part.WINDOW,
            "the window")
        .forEach(
            (part, what) ->
                changed.put(what, !wanted.plan().get(part).equals(present.plan().get(part))));
    // On another machine, nothing has been measured yet.
    changed.put(
        "the interpreter and its packages",
        before.census().isPresent()
            && Stream.of(Plan.Part.PYTHON, Plan.Part.WITH)
                .anyMatch(part -> !wanted.plan().get(part).equals(present.plan().get(part))));
    changed.put("the objectives", !wanted.objectives().equals(present.objectives()));
    changed.put("the thresholds", !wanted.requirements().equals(present.requirements()));
    changed.put(
        "the tolerance and oracle of a frozen contract",
        !(Objects.equals(wanted.tolerance(), present.tolerance())
                && wanted.plan().get(Plan.Part.ORACLE).equals(present.plan().get(Plan.Part.ORACLE)))
            && before.selected().stream().allMatch(SeamState::contractLocked));
    changed.forEach(
        (what, differs) -> {
          if (differs) {
            throw new UserError(
                "Results already rest on "
                    + what
                    + ", so that cannot change now. Leave it as it was, or run `start` for a new"
                    + " evaluation.");
          }
        });
  }

  private void moveReport(Places places, Path directory) {
    if (session.report().own().isPresent()) {
      throw new UserError(
          "This evaluation's report is already in " + places.report() + ". Leave out --out.");
    }
    session.folder().save(places.withOut(ReportDirectory.requireFree(directory)));
  }
}
