package warpeval.cli;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Method;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The objects whose methods are the commands. Picocli alone would look for them all on one. */
record CommandFamilies(List<Object> families) implements CommandLine.IExecutionStrategy {
  static CommandFamilies of(Invocation call) {
    return new CommandFamilies(
        List.of(
            new EvaluationCommands(call),
            new SolutionCommands(call),
            new ReportCommands(call),
            new EvidenceCommands(call),
            new HostCommands(call)));
  }

  void addTo(CommandLine program) {
    families.stream()
        .flatMap(family -> CommandLine.getCommandMethods(family.getClass(), null).stream())
        .forEach(program::addSubcommand);
  }

  @Override
  public int execute(CommandLine.ParseResult parsed) {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    if (!parsed.hasSubcommand()) {
      throw new CommandLine.ParameterException(
          parsed.commandSpec().commandLine(), "Missing a command");
    }
    CommandSpec command = parsed.subcommand().commandSpec();
    var method = (Method) command.userObject();
    Object[] arguments =
        command.args().stream()
            .filter(each -> each.userObject() instanceof CommandLine.Model.MethodParam)
            .map(each -> each.<Object>getValue())
            .toArray();
    Object family =
        families.stream().filter(method.getDeclaringClass()::isInstance).findFirst().orElseThrow();
    try {
      return (Integer) method.invoke(family, arguments);
    } catch (ReflectiveOperationException failed) {
      throw new CommandLine.ExecutionException(
          command.commandLine(),
          command.name() + " failed",
          requireNonNullElse(failed.getCause(), failed));
    }
  }
}
