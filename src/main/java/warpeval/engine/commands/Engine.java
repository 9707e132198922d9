package warpeval.engine.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.engine.session.Host;
import warpeval.engine.session.Relocation;
import warpeval.engine.session.Session;
import warpeval.engine.session.Status;
import warpeval.engine.stages.Pipeline;
import warpeval.engine.stages.Stage1Screen;
import warpeval.engine.stages.Stage5Baselines;
import warpeval.engine.stages.StartOptions;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.protocol.state.State;
import warpeval.recipes.Recipes;
import warpeval.validate.common.Validation;

/** The state machine: every command that a front door offers. */
public final class Engine {
  private static final int FIRST_MEASURED_STAGE = 2;

  private final Host host;

  public Engine(Host host) {
    this.host = host;
  }

  public Status start(String location, Choices typed, @Nullable Path config) {
    host.state().requireWritable();
    return Stage1Screen.run(StartOptions.of(host, location, typed, config), config);
  }

  /** Starts on a private copy of the bundled example. */
  public Status startDemo(Choices typed) {
    host.state().requireWritable();
    Path example =
        host.state()
            .path()
            .resolve("demos")
            .resolve(UUID.randomUUID().toString())
            .resolve("particles");
    Disk.copy(host.bundle().path("examples/particles"), example);
    return start(example.toString(), typed, example.resolve(ConfigFile.NAME));
  }

  /** The evaluation with this id, or the one last started from the working directory. */
  public String find(@Nullable String id) {
    return (id == null ? host.state().startedFrom(host.workingDirectory()) : host.state().byId(id))
        .id();
  }

  /**
   * The evaluation that a report belongs to. With {@code repo}, one from elsewhere is taken over.
   */
  public String findByReport(Path directory, @Nullable Path repo, Choices typed) {
    Optional<String> own =
        Relocation.writerOf(host, directory, repo != null).map(EvaluationFolder::id);
    if (own.isPresent()) {
      if (repo != null) {
        followTarget(own.get(), repo);
      }
      change(own.get(), session -> new Relocation(session).followReport(directory));
      return own.get();
    }
    if (repo == null) {
      throw new UserError(
          directory
              + " is not the report of an evaluation on this machine. To go on with it"
              + " here, name the repository with --repo.");
    }
    return new ReportTakeover(host, directory, repo, typed).adopt();
  }

  /** Takes a new place for a target that is no longer at its old one. */
  public void followTarget(String id, Path repo) {
    change(id, session -> new Relocation(session).followTarget(repo));
  }

  public Status status(String id) {
    return status(host.state().byId(id));
  }

  private Status status(EvaluationFolder folder) {
    Evaluation evaluation = Journal.read(folder.journal());
    return Status.of(
        host,
        folder,
        evaluation,
        evaluation.state() == State.RUNNING && Journal.inUse(folder.journal()));
  }

  /** Oldest first. One that cannot be opened is named, and does not hide the others. */
  public List<Status> list() {
    List<Status> all = new ArrayList<>();
    for (EvaluationFolder folder :
        Stream.concat(host.state().unreadable().stream(), host.state().all().stream()).toList()) {
      try {
        all.add(status(folder));
      } catch (UserError unreadable) {
        host.progress().accept(unreadable.getMessage());
      }
    }
    return all;
  }

  /** Takes answers and corrections, and starts nothing. */
  public Status amend(String id, Choices typed) {
    return change(id, session -> new Amendment(session, typed).apply());
  }

  /** Takes the user's word on passages, and starts nothing. */
  public Status bind(String id, Confirmation word) {
    return change(
        id,
        session ->
            new Amendment(session, Choices.none(host.workingDirectory()), word.facts(session))
                .apply());
  }

  public Status authorize(String id, int stage, String words, Choices typed) {
    return change(
        id,
        session -> {
          int pending = Math.max(FIRST_MEASURED_STAGE, session.evaluation().stage());
          if (stage < FIRST_MEASURED_STAGE || stage > pending) {
            throw new UserError(
                "--stage "
                    + stage
                    + " cannot be approved: no stage is skipped. Pass --stage "
                    + pending
                    + ", which covers all that follow.");
          }
          boolean seen = new Amendment(session, typed).apply();
          Evaluation evaluation = session.evaluation();
          if (seen
              && EnumSet.of(State.AWAITING_AUTHORIZATION, State.DECLINED)
                  .contains(evaluation.state())
              && evaluation.intent().isPresent()) {
            session.reopenTarget().close();
            session.record(new Event.Approved(evaluation.scope().orElseThrow(), words));
          }
          proceed(session);
        });
  }

  public Status decline(String id, String words) {
    return change(
        id,
        session -> {
          if (!EnumSet.of(State.AWAITING_INTENT, State.AWAITING_AUTHORIZATION, State.DECLINED)
              .contains(session.evaluation().state())) {
            throw new UserError(
                "Nothing waits for approval here, so there is nothing to decline. `status` shows"
                    + " where it stands.");
          }
          session.record(new Event.Declined(words));
          // A refused hot stage leaves the scope as it was approved.
          Stage1Screen.settle(session);
          session.report().refresh();
        });
  }

  public Status resume(String id, Choices typed) {
    return change(
        id,
        session -> {
          new Amendment(session, typed).apply();
          proceed(session);
        });
  }

  public Status waive(String id, String route, String words) {
    return change(
        id,
        session -> {
          Stage5Baselines.requireWaivable(session.evaluation(), Recipes.of(host.bundle()), route);
          session.record(new Event.Waived(route, words));
        });
  }

  /** Renders the report again from the journal. */
  public Status report(String id) {
    return change(
        id,
        session -> {
          session.report().require();
          session.report().refresh();
        });
  }

  public Validation validate(Path directory, @Nullable Path repo) {
    return host.validator()
        .validate(directory, repo == null ? null : new PinnedRepository(repo, directory));
  }

  Status change(String id, Consumer<Session> action) {
    try (Session session = Session.of(host, host.state().byId(id))) {
      action.accept(session);
      return session.status();
    }
  }

  private static void proceed(Session session) {
    if (EnumSet.of(State.RUNNING, State.INCOMPLETE).contains(session.evaluation().state())) {
      Pipeline.run(session);
    }
  }
}
