package warpeval.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The program itself, and the options that every command takes. */
@Command(
    name = "warp-eval",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    description =
        "Measures what NVIDIA Warp does to one slow stage of a Python code base. It never changes"
            + " the code and never recommends.")
final class CommonOptions {
  @Spec CommandSpec spec;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON document.")
  boolean json;

  @Option(
      names = "--exit-code",
      scope = ScopeType.INHERIT,
      description = "Give each state its own exit status.")
  boolean exitCode;
}
