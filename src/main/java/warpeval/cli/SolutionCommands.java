package warpeval.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import warpeval.engine.Status;
import warpeval.io.UserError;

/** The commands about routes and patches. */
record SolutionCommands(Invocation call) {
  @Command(description = "Skip a baseline route, on the record.")
  int waive(
      @Parameters(paramLabel = "ROUTE") String route,
      @Option(names = "--say", paramLabel = "TEXT", required = true, description = "Your reason.")
          String words,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    if (words.isBlank()) {
      throw new UserError("A waiver needs your reason. Give it with --say.");
    }
    Status status = call.engine.waive(call.engine.find(id), route, words);
    call.terminal.progress(route + " is waived");
    return call.show(status);
  }
}
