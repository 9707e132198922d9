package warpeval.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.commands.Confirmation;
import warpeval.engine.session.Status;
import warpeval.io.Quoting;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.state.State;

/** The commands that take an evaluation through its states. */
record EvaluationCommands(Invocation call) {

  @Command(description = "Read a repository, check the gates, and pause. Runs nothing.")
  int start(
      @Parameters(paramLabel = "REPO", description = "A git repository, a folder or a git URL.")
          String repo,
      @Option(
              names = "--config",
              paramLabel = "FILE",
              description = "Default: warp-eval.toml here or in REPO.")
          @Nullable String config) {
    return converse(
        call.engine.start(repo, call.choices(), config == null ? null : call.path(config)));
  }

  @Command(description = "Answer whether Warp may be prototyped and benchmarked.")
  int intent(
      @Parameters(paramLabel = "optional|any|no") String answer,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    return converse(answer(call.engine.find(id), answer));
  }

  @Command(
      description = "Say that a quoted passage binds. Its gate fires, or the intent is settled.")
  int bind(
      @Parameters(paramLabel = "N", arity = "1..*", description = "The passage's number.")
          List<Integer> numbers,
      @Option(
              names = "--as",
              paramLabel = "HOW",
              description =
                  "`permission`, or a gate as the checkpoint lists them. Default: as shown.")
          @Nullable String as,
      @Option(
              names = "--for",
              paramLabel = "PATH[::SYMBOL]",
              description = "The code that it covers, or . for all. Repeatable. Default: as shown.")
          @Nullable List<String> scopes,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    return converse(call.engine.bind(call.engine.find(id), new Confirmation(numbers, as, scopes)));
  }

  @Command(description = "Approve the previewed scope, and run it.")
  int authorize(
      @Option(
              names = "--stage",
              paramLabel = "N",
              defaultValue = "2",
              description = "The stage that waits: 2, unless the scope grew later.")
          int stage,
      @Option(
              names = "--say",
              paramLabel = "TEXT",
              defaultValue = "",
              description = "Your words, for the record.")
          String words,
      @Option(names = "--decline", description = "Refuse the scope.") boolean decline,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    return call.show(
        decline
            ? call.engine.decline(call.engine.find(id), words)
            : call.engine.authorize(call.engine.find(id), stage, words, call.choices()));
  }

  @Command(description = "Go on after an interruption, or with what was missing.")
  int resume(
      @Parameters(
              paramLabel = "REPORT_DIR",
              arity = "0..1",
              description = "Names the evaluation by its report.")
          @Nullable String report,
      @Option(
              names = "--repo",
              paramLabel = "REPO",
              description =
                  "Where the repository is now: on another machine, or after it was moved.")
          @Nullable String repo,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    Path code = repo == null ? null : call.path(repo);
    String found =
        report == null
            ? call.engine.find(id)
            : call.engine.findByReport(call.path(report), code, call.choices());
    if (report == null && code != null) {
      call.engine.followTarget(found, code);
    }
    return converse(call.engine.resume(found, call.choices()));
  }

  @Command(description = "Show where an evaluation stands, and the next command.")
  int status(
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    return call.show(call.engine.status(call.engine.find(id)));
  }

  @Command(description = "Evaluate the bundled particle simulation.")
  int demo(
      @Option(names = "--authorize", description = "Answer both questions: optional, and yes.")
          boolean authorize) {
    Status started = call.engine.startDemo(call.choices());
    if (!authorize || started.state() == State.ABORT) {
      return converse(started);
    }
    Status asked =
        started.state() == State.AWAITING_INTENT ? answer(started.id(), "optional") : started;
    if (!call.json()) {
      call.terminal.print(asked.message() + "\n\nApproved by --authorize.\n");
    }
    return call.show(
        call.engine.authorize(asked.id(), 2, "", Choices.none(call.host.workingDirectory())));
  }

  @Command(description = "List all evaluations.")
  int list() {
    List<Status> all = call.engine.list();
    List<String> lines =
        all.stream()
            .map(
                each ->
                    Quoting.oneLine(
                        "%-24s %-22s %s".formatted(each.id(), each.state(), each.repo())))
            .toList();
    call.print(
        "list",
        Map.of("schema", "warp-eval/list/v1", "evaluations", all),
        lines.isEmpty() ? List.of("No evaluation has been started.") : lines);
    return ExitStatus.OK;
  }

  /** At a terminal, the checkpoint's two questions are prompts. */
  private int converse(Status first) {
    Status status = first;
    int exit = call.show(status);
    List<String> passages =
        first.passages().stream().map(passage -> String.valueOf(passage.number())).toList();
    if (!call.json() && status.state() == State.AWAITING_INTENT) {
      Optional<String> intent =
          call.terminal.ask("Intent?", List.of("optional", "any", "no"), passages);
      if (intent.filter(passages::contains).isPresent()) {
        return bindAtPrompt(first, intent.get());
      }
      status = intent.map(word -> answer(first.id(), word)).orElse(first);
      exit = status.state() == State.ABORT ? call.show(status) : exit;
    }
    if (call.json() || status.state() != State.AWAITING_AUTHORIZATION) {
      return exit;
    }
    Optional<String> approval =
        call.terminal.ask("Approve this scope?", List.of("yes", "no"), passages);
    if (approval.isEmpty()) {
      return call.exitStatus(status);
    }
    if (passages.contains(approval.get())) {
      return bindAtPrompt(first, approval.get());
    }
    return call.show(
        approval.get().equals("yes")
            ? call.engine.authorize(first.id(), 2, "", Choices.none(call.host.workingDirectory()))
            : call.engine.decline(first.id(), ""));
  }

  private int bindAtPrompt(Status status, String number) {
    List<Integer> numbers = List.of(Integer.valueOf(number));
    if (status.passages().stream()
        .anyMatch(each -> numbers.contains(each.number()) && !each.asserts().isEmpty())) {
      return bind(numbers, null, null, status.id());
    }
    return call.terminal
        .ask("As what?", Bearing.named().stream().map(Bearing::word).toList(), List.of())
        .map(how -> bind(numbers, how, null, status.id()))
        .orElse(call.exitStatus(status));
  }

  private Status answer(String id, String word) {
    return call.engine.amend(
        id, new Choices(Map.of(Choice.INTENT, List.of(word)), call.host.workingDirectory(), null));
  }
}
