package warpeval.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.Doctor;
import warpeval.engine.Engine;
import warpeval.engine.Host;
import warpeval.engine.Status;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.UserError;
import warpeval.protocol.State;
import warpeval.validate.Validation;

/** Each command, as a call on the engine and a way to print the result. */
@Command(
    name = "warp-eval",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    description =
        "Measures what NVIDIA Warp does to one slow stage of a Python code base. It never changes"
            + " the code and never recommends.")
final class Commands {
  private static final String ID =
      "The evaluation. Default: the one last started from this folder.";

  private final Host host;
  private final Terminal terminal;
  private final Engine engine;

  @Spec CommandSpec spec;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON document.")
  boolean json;

  @Option(
      names = "--exit-code",
      scope = ScopeType.INHERIT,
      description = "Give each state its own exit status.")
  boolean exitCode;

  Commands(Host host, Terminal terminal) {
    this.host = host;
    this.terminal = terminal;
    engine = new Engine(host);
  }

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
        engine.start(repo, choices(), config == null ? null : choices().resolve(config)));
  }

  @Command(description = "Answer whether Warp may be prototyped and benchmarked.")
  int intent(
      @Parameters(paramLabel = "optional|any|no") String answer,
      @Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    return converse(answer(engine.find(id), answer));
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
      @Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    return show(
        decline
            ? engine.decline(engine.find(id), words)
            : engine.authorize(engine.find(id), stage, words, choices()));
  }

  @Command(description = "Go on after an interruption, or with what was missing.")
  int resume(
      @Parameters(
              paramLabel = "REPORT_DIR",
              arity = "0..1",
              description = "Names the evaluation by its report.")
          @Nullable String report,
      @Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    return show(
        engine.resume(
            report == null ? engine.find(id) : engine.findByReport(choices().resolve(report)),
            choices()));
  }

  @Command(description = "Show where an evaluation stands, and the next command.")
  int status(@Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    return show(engine.status(engine.find(id)));
  }

  @Command(description = "Skip a baseline route, on the record.")
  int waive(
      @Parameters(paramLabel = "ROUTE") String route,
      @Option(names = "--say", paramLabel = "TEXT", required = true, description = "Your reason.")
          String words,
      @Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    if (words.isBlank()) {
      throw new UserError("A waiver needs your reason. Give it with --say.");
    }
    Status status = engine.waive(engine.find(id), route, words);
    terminal.progress(route + " is waived");
    return show(status);
  }

  @Command(description = "Render the report again from the journal.")
  int report(@Option(names = "--id", paramLabel = "ID", description = ID) @Nullable String id) {
    return show(engine.report(engine.find(id)));
  }

  @Command(description = "Evaluate the bundled particle simulation.")
  int demo(
      @Option(names = "--authorize", description = "Answer both questions: optional, and yes.")
          boolean authorize) {
    Status started = engine.startDemo(choices());
    if (!authorize || started.state() == State.ABORT) {
      return converse(started);
    }
    Status asked =
        started.state() == State.AWAITING_INTENT ? answer(started.id(), "optional") : started;
    if (!json) {
      terminal.print(asked.message() + "\n\nApproved by --authorize.\n");
    }
    return show(engine.authorize(asked.id(), 2, "", Choices.none(host.workingDirectory())));
  }

  @Command(description = "List all evaluations.")
  int list() {
    List<Status> all = engine.list();
    List<String> lines =
        all.stream()
            .map(
                each ->
                    Quoting.oneLine(
                        "%-24s %-22s %s".formatted(each.id(), each.state(), each.repo())))
            .toList();
    print(
        "list",
        Map.of("schema", "warp-eval/list/v1", "evaluations", all),
        lines.isEmpty() ? List.of("No evaluation has been started.") : lines);
    return ExitStatus.OK;
  }

  @Command(description = "Check a report directory.")
  int validate(
      @Parameters(paramLabel = "DIR") String directory,
      @Option(
              names = "--repo",
              paramLabel = "REPO",
              description = "Also check that each patch applies.")
          @Nullable String repo) {
    Validation result =
        engine.validate(
            choices().resolve(directory), repo == null ? null : choices().resolve(repo));
    Stream<String> findings =
        result.findings().stream()
            .map(
                each ->
                    Quoting.oneLine(
                        "%s:%d: %s [%s] %s"
                            .formatted(
                                each.file(),
                                each.line(),
                                Json.tree(each.severity()).asText(),
                                each.code(),
                                each.message())));
    print(
        "validation",
        result,
        Stream.concat(
                findings,
                Stream.of(result.valid() ? "The report is valid." : "The report is not valid."))
            .toList());
    return result.valid() ? ExitStatus.OK : ExitStatus.INVALID;
  }

  @Command(description = "Say what this host can and cannot do.")
  int doctor() {
    Doctor doctor = Doctor.examine(host);
    print(
        "doctor",
        doctor,
        doctor.checks().stream()
            .map(
                check ->
                    "%-4s%s: %s%s"
                        .formatted(
                            check.ok() ? "ok" : "no",
                            check.name(),
                            check.found(),
                            check.ok() ? "" : ". " + check.fix()))
            .toList());
    return ExitStatus.OK;
  }

  /** At a terminal, the checkpoint's two questions are prompts. */
  private int converse(Status first) {
    Status status = first;
    int exit = show(status);
    if (!json && status.state() == State.AWAITING_INTENT) {
      status =
          terminal
              .ask("Intent?", List.of("optional", "any", "no"))
              .map(word -> answer(first.id(), word))
              .orElse(first);
      exit = status.state() == State.ABORT ? show(status) : exit;
    }
    if (json || status.state() != State.AWAITING_AUTHORIZATION) {
      return exit;
    }
    Optional<String> approval = terminal.ask("Approve this scope?", List.of("yes", "no"));
    if (approval.isEmpty()) {
      return exitStatus(status);
    }
    return show(
        approval.get().equals("yes")
            ? engine.authorize(first.id(), 2, "", Choices.none(host.workingDirectory()))
            : engine.decline(first.id(), ""));
  }

  private Status answer(String id, String word) {
    return engine.amend(
        id, new Choices(Map.of(Choice.INTENT, List.of(word)), host.workingDirectory(), null));
  }

  private int show(Status status) {
    print("status", status, List.of(status.message()));
    return exitStatus(status);
  }

  private int exitStatus(Status status) {
    return exitCode ? ExitStatus.of(status.state()) : ExitStatus.OK;
  }

  private void print(String schema, Object document, List<String> lines) {
    if (json) {
      terminal.printJson(schema, document);
    } else {
      lines.forEach(terminal::print);
    }
  }

  private Choices choices() {
    CommandLine.ParseResult parsed = spec.commandLine().getParseResult().subcommand();
    Map<Choice, List<String>> values = new HashMap<>();
    for (Choice choice : Choice.values()) {
      if (parsed.hasMatchedOption("--" + choice.key())) {
        values.put(
            choice,
            choice.label().isEmpty()
                ? List.of("true")
                : parsed.matchedOption("--" + choice.key()).stringValues());
      }
    }
    return new Choices(values, host.workingDirectory(), null);
  }
}
