package warpeval.evidence.packet;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.InputLimits;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.target.Source;

/** What the protocol is told of a file: stage costs, and whether a gate may rest on them. */
public final class Costs {
  public static final String ONLY_LAUNCHES =
      "the program uses a GPU, so host time may be only the time of launches";
  public static final String BACKWARD_PASS =
      "it has a backward pass, whose time is not counted for the code that caused it";

  private static final Pattern NOT_PRODUCTION =
      Pattern.compile("(?i)(?<![a-z])(demo|smoke|synthetic|tutorial|toy)(?![a-z])");

  private final String file;
  private final List<Profile.StageCost> stages = new ArrayList<>();
  private final List<Fact> facts = new ArrayList<>();
  private final Diversions diversions = new Diversions();
  private @Nullable Double total;
  private boolean inSamples;
  private long samples;
  private @Nullable String unfit;

  Costs(String file) {
    this.file = file;
    callsItself(file.substring(file.lastIndexOf('/') + 1));
  }

  public void add(Profile.StageCost stage) {
    stages.add(stage);
  }

  /** A Python function, with its own time and that of all it calls. A built-in has no file. */
  public void addFunction(String name, String file, int line, double own, double inclusive) {
    diversions.add(file, name, own, inclusive);
    add(Profile.StageCost.ofFunction(name, file, line, inclusive));
  }

  /** A range that someone named, which may be a seam's function or module. */
  public void addNamed(String name, long nanoseconds) {
    add(new Profile.StageCost(name, nanoseconds / 1e9, null));
  }

  /** The time of the whole run, in the stages' unit. */
  public void total(double time) {
    total = time > 0 ? time : null;
  }

  /**
   * The times are estimates from this many samples, and are counts of them if there is no clock.
   */
  public void sampled(long count, boolean hasClock) {
    samples = count;
    inSamples = !hasClock;
  }

  /** Keeps Gate F from firing. The first reason is the one given. */
  public void unfit(String why) {
    unfit = requireNonNullElse(unfit, why);
  }

  /** A title or label of the run, which may say that it does not stand for production. */
  public void callsItself(String label) {
    callsItselfIn(label, "");
  }

  /** The same, quoting only the place and the word, since the rest of the text may be secret. */
  public void callsItselfIn(String text, String place) {
    Matcher word = NOT_PRODUCTION.matcher(text);
    if (word.find()) {
      notRepresentative(place.isEmpty() ? text : place + ": " + word.group());
    }
  }

  public void notRepresentative(String quote) {
    if (facts.stream().noneMatch(fact -> fact.key() == FactKey.REPRESENTATIVE)) {
      state(FactKey.REPRESENTATIVE, Fact.NO, InputLimits.brief(quote.strip()));
    }
  }

  public void state(FactKey key, String value, String quote) {
    facts.add(
        new Fact(key, value, new Source(file, quote), Fact.Standing.STATED, Fact.Rank.LOG, ""));
  }

  public List<Fact> facts() {
    return List.copyOf(facts);
  }

  public Profile profile() {
    String why = unfit != null || total == null ? unfit : diversions.objection(total).orElse(null);
    return new Profile(file, total, List.copyOf(stages), inSamples, samples, why, null);
  }
}
