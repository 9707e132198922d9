package warpeval.cli;

import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import warpeval.engine.commands.EvidenceQueries;
import warpeval.io.UserError;
import warpeval.protocol.measured.Figures;

/** The commands on profiles and traces. */
record EvidenceCommands(Invocation call) {
  private static final Pattern RATIO = Pattern.compile("(\\d*[.,]?\\d+)[x×]?");

  @Command(description = "Say what a profile or trace shows, and what it cannot.")
  int evidence(
      @Parameters(
              paramLabel = "FILE",
              arity = "1..*",
              description =
                  "cProfile, pstats, speedscope, collapsed stacks, PyTorch, Nsight stats,"
                      + " candle-graph, PyPTO, or a profile written by hand.")
          List<String> files) {
    EvidenceQueries.Answer answer =
        new EvidenceQueries(call.host).evidence(files.stream().map(call::path).toList());
    print("evidence", answer);
    return ExitStatus.OK;
  }

  @Command(description = "Compare two traces, or two report directories.")
  int compare(
      @Parameters(paramLabel = "A", description = "The baseline.") String baseline,
      @Parameters(paramLabel = "B", description = "The candidate.") String candidate,
      @Option(
              names = "--fail-on-regression",
              paramLabel = "RATIO",
              arity = "0..1",
              preprocessor = OnlyARatio.class,
              description =
                  "Exit with 1 if a total rose by this ratio (default 1.5) or more, and with 2 if"
                      + " the runs are not comparable.")
          @Nullable String ratio) {
    EvidenceQueries.Answer answer =
        new EvidenceQueries(call.host)
            .compare(
                call.path(baseline),
                call.path(candidate),
                ratio == null ? Figures.DIFFERENCE : parse(ratio));
    print("comparison", answer);
    if (ratio != null && !answer.comparable()) {
      call.terminal.error("The runs are not comparable, so a regression cannot be ruled out.");
      return ExitStatus.BAD_INPUT;
    }
    return ratio != null && answer.regressed() ? ExitStatus.INVALID : ExitStatus.OK;
  }

  private void print(String schema, EvidenceQueries.Answer answer) {
    call.print(schema, answer.document(), call.json() ? List.of() : List.of(answer.markdown()));
  }

  private static double parse(String ratio) {
    Matcher number = RATIO.matcher(ratio);
    if (!number.matches()) {
      throw new UserError("--fail-on-regression takes a ratio such as 1.2, not " + ratio + ".");
    }
    return Double.parseDouble(number.group(1).replace(',', '.'));
  }

  /** Keeps the option from taking a path that follows it as its ratio. */
  static final class OnlyARatio implements CommandLine.IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest,
        CommandLine.Model.CommandSpec command,
        CommandLine.Model.ArgSpec option,
        Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))
          && (rest.isEmpty() || !RATIO.matcher(rest.peek()).matches())) {
        rest.push(String.valueOf(Figures.DIFFERENCE));
      }
      return false;
    }
  }
}
