package warpeval.screen.text;

/** Keeps a quotation from the target short. */
public final class Quotes {
  private Quotes() {}

  /** At most that many characters, the mark of a cut among them. */
  public static String cut(String text, int most, String mark) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - mark.length())) + mark;
  }
}
