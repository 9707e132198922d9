package warpeval.choices;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.UserError;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.plan.Objective;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.target.Source;

/** Parses the values of options. Each error says what would be right. */
public final class Values {
  private static final String NUMBER = "(?:\\d{1,15}(?:\\.\\d*)?|\\.\\d+)(?:[eE][-+]?\\d{1,2})?";
  private static final Pattern RULE =
      Pattern.compile(
          "(?i)(time|(?:device[-_])?memory|speed-?up)\\s*([<>])=\\s*(" + NUMBER + ")\\s*(\\S*)");
  private static final Pattern BOUND =
      Pattern.compile("(?i)\\s*([ra]tol)\\s*=\\s*(" + NUMBER + ")\\s*");
  private static final Pattern SPAN =
      Pattern.compile("\\G(" + NUMBER + ")\\s*(sec(?:onds?)?|s|min(?:utes?)?|m|hours?|h)\\s*");
  private static final Pattern PACKAGE =
      Pattern.compile("[A-Za-z0-9][\\w.-]*+(?:\\[[\\w,.-]++])?(?:,?[<>=!~]=?\\d[\\w.*+!-]*+){0,9}");
  private static final Pattern FACT = Pattern.compile("([^=@]+)(?:@([^=]+))?=(.+)", Pattern.DOTALL);
  private static final Map<String, Double> SECONDS =
      Map.of("us", 1e-6, "µs", 1e-6, "ms", 1e-3, "s", 1.0, "min", 60.0);
  private static final Map<String, Double> BYTES =
      Map.of(
          "kib",
          1024.0,
          "mib",
          Figures.MIB,
          "gib",
          1024 * Figures.MIB,
          "kb",
          1e3,
          "mb",
          1e6,
          "gb",
          1e9);
  private static final Map<String, Double> FACTORS = Map.of("", 1.0, "x", 1.0, "×", 1.0);

  private Values() {}

  public static Intent intent(String text) {
    return named(Intent.values(), Intent::word, text, "the answers");
  }

  static List<Objective> objectives(String text) {
    return Stream.of(text.split(",", -1))
        .map(name -> named(Objective.values(), Objective::word, name, "the objectives"))
        .toList();
  }

  static String command(String text) {
    if (text.isEmpty()) {
      throw new UserError("give a shell command, such as \"python run.py\".");
    }
    return text;
  }

  /** Plain requirements, so that no option, path or URL reaches an installer. */
  static String packages(String text) {
    String tight = text.replaceAll("\\s++", " ").replaceAll(" ?([<>=!~,]) ?", "$1");
    if (!Stream.of(tight.split(" ", -1)).allMatch(PACKAGE.asMatchPredicate())) {
      throw new UserError("give a package's name on the index, such as scipy or 'numpy<2'.");
    }
    return tight;
  }

  static String oracle(String text) {
    if (text.strip().equalsIgnoreCase(Contract.Stated.RECIPE)) {
      return Contract.Stated.RECIPE;
    }
    if (!text.matches("[^:]+\\.py::[^\\s:]+")) {
      throw new UserError(
          "name a function of the target, such as tests/reference.py::exact_pairs, or give"
              + " `recipe`.");
    }
    return text.replaceFirst("^\\./", "");
  }

  static String count(String text) {
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw new UserError("give a whole number, 1 or more.");
    }
    return text;
  }

  static String seconds(String text) {
    List<MatchResult> spans = SPAN.matcher(lower(text)).results().toList();
    if (spans.isEmpty() || spans.get(spans.size() - 1).end() < lower(text).length()) {
      throw new UserError("write it as 90s, 30m, 2h or 1h30m.");
    }
    return String.valueOf((int) Math.ceil(spans.stream().mapToDouble(Values::secondsOf).sum()));
  }

  private static double secondsOf(MatchResult span) {
    int unit =
        switch (span.group(2).charAt(0)) {
          case 'h' -> 3600;
          case 'm' -> 60;
          default -> 1;
        };
    return Double.parseDouble(span.group(1)) * unit;
  }

  static String runner(String text) {
    return named(new String[] {"local", "slurm"}, Function.identity(), text, "the runners");
  }

  static String device(String text) {
    String name = lower(text).equals("cuda") ? "cuda:0" : lower(text);
    if (!name.matches("cuda:\\d{1,3}")) {
      throw new UserError("Warp is measured on a CUDA device only. Name one, such as cuda:0.");
    }
    return name;
  }

  static Tolerance tolerance(String text) {
    Map<String, Double> bounds = new HashMap<>();
    for (String part : text.split(",", -1)) {
      Matcher bound = BOUND.matcher(part);
      if (!bound.matches()
          || bounds.put(lower(bound.group(1)), Double.valueOf(bound.group(2))) != null) {
        throw new UserError("write it as rtol=1e-6,atol=1e-9. One that is left out is 0.");
      }
    }
    return new Tolerance(bounds.getOrDefault("rtol", 0.0), bounds.getOrDefault("atol", 0.0));
  }

  static Requirement requirement(String text) {
    Matcher rule = RULE.matcher(text);
    if (rule.matches()) {
      var quantity =
          Requirement.Quantity.valueOf(
              rule.group(1).toUpperCase(Locale.ROOT).replace("SPEED-", "SPEED").replace('-', '_'));
      Map<String, Double> units =
          switch (quantity) {
            case TIME -> SECONDS;
            case MEMORY, DEVICE_MEMORY -> BYTES;
            case SPEEDUP -> FACTORS;
          };
      Double unit = units.get(lower(rule.group(4)));
      if (unit != null && rule.group(2).equals(">") == (quantity == Requirement.Quantity.SPEEDUP)) {
        return new Requirement(
            quantity, Double.parseDouble(rule.group(3)) * unit, text.replaceAll("\\s", ""));
      }
    }
    throw new UserError(
        "write it as time<=20ms, memory<=2GiB, device-memory<=2GiB or speedup>=3, in quotes for the"
            + " shell.");
  }

  /** {@code file} names the config file that holds the fact, and is null for a flag. */
  static Fact fact(String text, @Nullable String file, Fact.Rank rank) {
    Matcher parts = FACT.matcher(text);
    if (!parts.matches()) {
      throw new UserError(
          "write it as KEY=VALUE. The keys are " + words(FactKey.values(), FactKey::key) + ".");
    }
    FactKey key =
        named(FactKey.values(), FactKey::key, parts.group(1).replace('_', '-'), "the keys");
    String scope = scope(requireNonNullElse(parts.group(2), ""));
    Source source = file == null ? new Source(Fact.FLAG + text, "") : new Source(file, text);
    return new Fact(
        key, value(key, parts.group(3).strip()), source, Fact.Standing.STATED, rank, scope);
  }

  public static String scope(String text) {
    return text.strip().replaceAll("^\\.(?:/|$)|/$", "");
  }

  public static Bearing bearing(String text) {
    return Bearing.named().stream()
        .filter(each -> each.word().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new UserError(
                    "--as \"%s\": the ways to bind are %s.".formatted(text, Bearing.words(", "))));
  }

  private static String value(FactKey key, String text) {
    if (key.kind() == FactKey.Kind.NUMBER && !text.matches(NUMBER)) {
      throw new UserError(key.key() + " takes a plain number, such as 150.");
    }
    if (key.kind() != FactKey.Kind.YES_NO) {
      return text;
    }
    return switch (lower(text)) {
      case "yes", "true" -> Fact.YES;
      case "no", "false" -> Fact.NO;
      default -> throw new UserError(key.key() + " takes yes or no.");
    };
  }

  private static <T> T named(T[] known, Function<T, String> word, String text, String plural) {
    return Stream.of(known)
        .filter(each -> word.apply(each).equals(lower(text.strip())))
        .findFirst()
        .orElseThrow(() -> new UserError(plural + " are " + words(known, word) + "."));
  }

  private static <T> String words(T[] known, Function<T, String> word) {
    return Stream.of(known).map(word).collect(joining(", "));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
