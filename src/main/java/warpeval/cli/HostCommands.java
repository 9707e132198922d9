package warpeval.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import warpeval.engine.trial.Trial;
import warpeval.engine.trial.TrialResults;
import warpeval.engine.upkeep.Cleaner;
import warpeval.engine.upkeep.Doctor;
import warpeval.io.Quoting;
import warpeval.io.UserError;
import warpeval.mcp.Server;
import warpeval.protocol.measured.Figures;

/** The commands about this host, and about fitting the tool into it. */
record HostCommands(Invocation call) {
  @Command(description = "Say what this host can and cannot do, and how to close each gap.")
  int doctor(
      @Option(
              names = "--python",
              paramLabel = "EXE",
              description = "The interpreter to examine. Default: python3 on PATH.")
          @Nullable String python,
      @Option(
              names = "--trial",
              description =
                  "Prove this host by running the tool's own code on its GPU. It may install Warp"
                      + " in the state folder.")
          boolean trial,
      @Option(
              names = "--device",
              paramLabel = "cuda:N",
              description = "With --trial: the device. Default: cuda:0.")
          @Nullable String device,
      @Option(
              names = "--budget",
              paramLabel = "TIME",
              description = "With --trial: the most that it may take. Default: 8m.")
          @Nullable String budget,
      @Option(
              names = "--out",
              paramLabel = "FILE",
              description =
                  "With --trial: the file for its results. Default: ./warp-eval-trial.json.")
          @Nullable String out) {
    if (trial) {
      call.terminal.ifInterrupted("The trial's file holds the steps that had ended.");
      Trial.Done done = Trial.run(call.host, call.choices());
      call.print("trial", done.results(), TrialText.of(done));
      return done.results().verdict() == TrialResults.Verdict.PROVEN
          ? ExitStatus.OK
          : ExitStatus.INVALID;
    }
    if (device != null || budget != null || out != null) {
      throw new UserError("--device, --budget and --out belong to the trial. Add --trial.");
    }
    Doctor.Findings findings = Doctor.examine(call.host, call.choices());
    List<String> lines = new ArrayList<>();
    for (Doctor.Check check : findings.checks()) {
      lines.add("%-4s%-15s%s".formatted(check.ok() ? "ok" : "no", check.name(), check.found()));
      if (!check.ok()) {
        lines.add(" ".repeat(19) + check.fix());
      }
    }
    lines.add("");
    for (Doctor.Ability ability : findings.abilities()) {
      lines.add(
          ability.ok()
              ? "It can " + ability.name() + "."
              : "It cannot "
                  + ability.name()
                  + ": see "
                  + String.join(", ", ability.lacks())
                  + ".");
    }
    call.print("doctor", findings, lines);
    return ExitStatus.OK;
  }

  @Command(
      description = "Free scratch copies, captures and environments. Never a report or a journal.")
  int clean(
      @Option(
              names = "--id",
              paramLabel = "ID",
              description = "Only this evaluation's scratch folder. Default: all.")
          @Nullable String id,
      @Option(names = "--dry-run", description = "Say what would go, and remove nothing.")
          boolean dryRun) {
    Cleaner.Cleaning done = Cleaner.clean(call.host, id, dryRun);
    List<String> lines = new ArrayList<>();
    done.removed()
        .forEach(
            each ->
                lines.add(
                    "%10s  %s".formatted(Figures.memory((double) each.bytes()), each.path())));
    done.kept()
        .forEach(each -> lines.add("%10s  %s: %s".formatted("kept", each.path(), each.reason())));
    lines.add(
        done.removed().isEmpty()
            ? "There is nothing to free."
            : (dryRun ? "This would free " : "Freed ")
                + Figures.memory((double) done.bytes())
                + ". Reports and journals are kept.");
    call.print("clean", done, lines.stream().map(Quoting::oneLine).toList());
    return ExitStatus.OK;
  }

  @Command(description = "Serve coding agents over MCP, on standard input and output.")
  int mcp() {
    // Whatever a library prints must not get between the protocol's messages.
    System.setOut(System.err);
    new Server(call.host, new Failures(call.host)::explain)
        .serve(new BufferedReader(new InputStreamReader(System.in, UTF_8)), call.terminal.out());
    return ExitStatus.OK;
  }

  @Command(description = "Print the completion script for bash and zsh.")
  int completion() {
    String script = AutoComplete.bash("warp-eval", call.program());
    call.print(
        "completion",
        Map.of("schema", "warp-eval/completion/v1", "script", script),
        List.of(script));
    return ExitStatus.OK;
  }
}
