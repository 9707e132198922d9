package warpeval.validate.read;

import java.util.Locale;
import warpeval.io.Quoting;
import warpeval.io.UserError;

/**
 * What one validation may take. The bounds are far above real reports, and keep any directory to
 * seconds and to a small heap. They count work and not time, so every host gives the same verdict.
 */
public final class Limits {
  static final int ENTRIES = 100_000;
  static final int FILE_BYTES = 16 << 20;
  static final int MARKDOWN_BYTES = 1 << 20;
  static final int LINES_AND_CELLS = 100_000;
  public static final int CHARACTERS_WITHOUT_A_BLANK_LINE = 200_000;
  static final int SECTIONS = 500;
  static final int MARKDOWN_NESTING = 32;
  static final int JSON_NESTING = 200;

  public static final int RECORDS = 50_000;
  public static final int FINDINGS_OF_A_CODE = 1000;
  public static final int MESSAGE_CHARACTERS = 2000;

  /** In steps, each about as much work as reading a byte. */
  private static final long WORK = 500_000_000;

  private static final int STEPS_OF_A_PAIR = 50;

  private long steps = WORK;

  /** Refuses the directory if it has more of something than the most. */
  static void require(long amount, long most, String subject, String things) {
    if (amount > most) {
      throw new UserError(
          String.format(
              Locale.ROOT,
              "%s has more than %,d %s, which is too much to validate. Shorten it, or move out"
                  + " what is no part of the report.",
              Quoting.oneLine(subject),
              most,
              things));
    }
  }

  public static String shortened(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + "…";
  }

  /** Call it before work that grows faster than the files do. */
  public void spend(double work) {
    steps -= (long) Math.min(work, WORK + 1);
    if (steps < 0) {
      throw new UserError(
          "The report takes too much work to validate. Break up very long paragraphs, link each row"
              + " to a small file of records, and move out what is no part of the report.");
    }
  }

  /** For holding each of some rows, figures or links against each of some records or files. */
  public void spendOnPairs(long pairs) {
    spend((double) pairs * STEPS_OF_A_PAIR);
  }

  /** Many checks search a paragraph again from each of its words. */
  public void spendOnText(int length) {
    spend((double) length * length / 10);
  }

  static int bytesOf(String file) {
    return switch (file) {
      case ParsedReport.FILE -> MARKDOWN_BYTES;
      case Results.JOURNAL -> JsonMemoryLimit.CHARACTERS;
      default -> FILE_BYTES;
    };
  }
}
