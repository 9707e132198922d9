package warpeval.validate.skill;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.validate.page.PrintedNumber;

/** Reads the two counts of the Both sides field, which people phrase in many ways. */
public record BothSides(long corrected, long regressed) {
  private static final List<String> NUMERALS =
      List.of(
          "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten");
  private static final String DIGITS = "\\d{1,3}(?:[,\\h]\\d{3}){1,4}|\\d{1,15}";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\b(?:correct(?:ed|ions?|s)|regress\\w*|no|none|nothing|%s|%s)\\b"
              .formatted(String.join("|", NUMERALS), DIGITS));
  private static final Pattern TOTAL =
      Pattern.compile("(?:\\bof(?: the)? |(?<=\\d)/(?=\\d))(?:" + DIGITS + ")");
  private static final Pattern CLAUSE_END = Pattern.compile("[,.] |[;·/()]|\\b(?:and|but)\\b");

  /** Counts that are given several times, as for each seam, add up. */
  public static Optional<BothSides> read(String words) {
    var totals = new HashMap<Character, Long>();
    String counts = TOTAL.matcher(words.toLowerCase(Locale.ROOT)).replaceAll("");
    for (String clause : CLAUSE_END.split(counts, -1)) {
      List<String> tokens = TOKEN.matcher(clause).results().map(found -> found.group()).toList();
      // A clause puts either every count before its word, or every count after it.
      int step = !tokens.isEmpty() && isSide(tokens.get(tokens.size() - 1)) ? -1 : 1;
      for (int i = Math.max(0, -step); i < tokens.size(); i++) {
        if (isSide(tokens.get(i)) && !isSide(tokens.get(i + step))) {
          totals.merge(tokens.get(i).charAt(0), count(tokens.get(i + step)), Long::sum);
        }
      }
    }
    Long corrected = totals.get('c');
    Long regressed = totals.get('r');
    return corrected == null || regressed == null
        ? Optional.empty()
        : Optional.of(new BothSides(corrected, regressed));
  }

  private static boolean isSide(String token) {
    return token.startsWith("correct") || token.startsWith("regress");
  }

  private static long count(String token) {
    return Character.isDigit(token.charAt(0))
        ? PrintedNumber.number(token).longValue()
        : Math.max(0, NUMERALS.indexOf(token));
  }
}
