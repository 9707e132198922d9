package warpeval.io;

import java.util.regex.Pattern;

/** Keeps text from a target as text, in a terminal and on a command line. */
public final class Quoting {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]");

  private Quoting() {}

  /** Spells out every control character but the line break. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text.replace('\t', ' '))
        .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }

  public static String oneLine(String text) {
    return printable(text.replaceAll("\\s*[\\r\\n]\\s*", " "));
  }

  public static String shell(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
