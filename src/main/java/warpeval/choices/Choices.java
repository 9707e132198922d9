package warpeval.choices;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.UserError;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;

/**
 * Options as the user wrote them, in one place.
 *
 * @param base the folder that their relative paths start from
 * @param file the config file, or null for the command line
 */
public record Choices(Map<Choice, List<String>> values, Path base, @Nullable Path file) {
  public static Choices none(Path base) {
    return new Choices(Map.of(), base, null);
  }

  public List<String> all(Choice choice) {
    return values.getOrDefault(choice, List.of());
  }

  public Optional<String> one(Choice choice) {
    return all(choice).stream().reduce((earlier, later) -> later);
  }

  public Path resolve(String path) {
    return base.resolve(
            path.replaceFirst(
                "^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))))
        .normalize();
  }

  public Optional<Path> path(Choice choice) {
    return one(choice).map(this::resolve);
  }

  public Optional<Intent> intent() {
    return parsed(Choice.INTENT, Values::intent).stream().findFirst();
  }

  public List<Fact> facts(Fact.Rank rank) {
    return parsed(
        Choice.FACT, text -> Values.fact(text, file == null ? null : Disk.name(file), rank));
  }

  public Settings settings() {
    return new Settings(
        parsed(Choice.OBJECTIVE, Values::objectives).stream()
            .flatMap(List::stream)
            .distinct()
            .toList(),
        plan(),
        single(Choice.TOLERANCE, Values::tolerance),
        parsed(Choice.REQUIRE, Values::requirement));
  }

  private Plan plan() {
    Map<Plan.Part, String> parts = new HashMap<>();
    for (Plan.Part part : Plan.Part.values()) {
      for (String value : parsed(Choice.valueOf(part.name()), parser(part))) {
        parts.merge(
            part,
            value,
            (earlier, later) -> part == Plan.Part.WITH ? earlier + " " + later : later);
      }
    }
    return new Plan(parts);
  }

  private Function<String, String> parser(Plan.Part part) {
    return switch (part) {
      case WORKLOAD, CHECK, TESTS, BUILD, AUTHOR -> Values::command;
      case ORACLE -> Values::oracle;
      case ATTEMPTS, WINDOW -> Values::count;
      case PYTHON ->
          name ->
              name.contains("/") || name.contains(File.separator) ? resolve(name).toString() : name;
      case WITH -> Values::packages;
      case DEVICE -> Values::device;
      case BUDGET, WAIT, TIMEOUT -> Values::seconds;
      case RUNNER -> Values::runner;
      case SBATCH -> Function.identity();
    };
  }

  private <T> @Nullable T single(Choice choice, Function<String, T> parser) {
    return parsed(choice, parser).stream().findFirst().orElse(null);
  }

  private <T> List<T> parsed(Choice choice, Function<String, T> parser) {
    List<T> results = new ArrayList<>();
    for (String text : all(choice)) {
      try {
        results.add(parser.apply(text.strip()));
      } catch (UserError wrong) {
        String where = file == null ? "--" + choice.key() : file + ": " + choice.key();
        throw new UserError(where + " \"" + text + "\": " + wrong.getMessage(), wrong);
      }
    }
    return results;
  }
}
