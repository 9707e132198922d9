package warpeval.protocol.gates;

/**
 * Why a seam left the evaluation.
 *
 * @param name a gate's letter, the failed criterion, or a short reason
 * @param fact what was established, with its source
 * @param why what follows from it
 */
public record Removal(Kind kind, String name, int stage, String fact, String why) {
  /** Only gates and criteria can end an evaluation. */
  public enum Kind {
    GATE,
    CRITERION,
    NO_CANDIDATE,
    NOT_EXERCISED,
    ALTERNATIVE
  }

  public static final Removal NOT_CHOSEN =
      new Removal(
          Kind.NOT_EXERCISED,
          "not chosen",
          2,
          "the profile chose other stages",
          "it was not timed");

  public static Removal gate(String letter, int stage, String fact, String why) {
    return new Removal(Kind.GATE, letter, stage, fact, why);
  }

  public boolean isGate(String letter) {
    return kind == Kind.GATE && name.equals(letter);
  }

  public boolean aborts() {
    return kind == Kind.GATE || kind == Kind.CRITERION;
  }

  public String title() {
    return kind == Kind.GATE ? "Gate " + name : name;
  }

  public String abortSentence() {
    return "ABORT — " + title() + ": " + fact + "; " + why + ".";
  }
}
