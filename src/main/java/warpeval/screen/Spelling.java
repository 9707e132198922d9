package warpeval.screen;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds what a mistyped name could have meant. */
final class Spelling {
  private record Near(String candidate, int edits) {}

  private Spelling() {}

  /** Candidates whose compared part is a few edits away or contains the name, nearest first. */
  static List<String> nearest(
      String typed, List<String> candidates, Function<String, String> compared) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    int allowed = Math.max(2, wanted.length() / 3);
    List<Near> near = new ArrayList<>();
    for (String candidate : candidates) {
      String name = compared.apply(candidate).toLowerCase(Locale.ROOT);
      int gap = Math.abs(name.length() - wanted.length());
      int edits = gap > allowed ? gap : edits(wanted, name);
      if (edits <= allowed || name.contains(wanted)) {
        near.add(new Near(candidate, edits));
      }
    }
    return near.stream().sorted(Comparator.comparingInt(Near::edits)).map(Near::candidate).toList();
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
