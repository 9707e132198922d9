package warpeval.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.MyersDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.diff.SequenceComparator;

/** A word, or a number with its unit and direction, and where it starts in its text. */
record Word(String text, int start, boolean quantity) {
  private static final int STEPS_OF_A_COMPARISON = 25;
  private static final Pattern PATTERN =
      Pattern.compile(
          "(?:(?<!\\S)-)?(?<![\\p{L}\\p{N}_.])\\d+(?:,\\d{3})*+(?:\\.\\d+)?(?:e[-+]?\\d+)?"
              + "(\\h?(?:[nuµμm]?s|min|[KMGT]i?B|%|[×x](?: (?:faster|slower|less|more))?))?"
              + "(?![\\p{L}\\p{N}_])|[\\p{L}\\p{N}_]+");

  static Stream<Word> in(String text) {
    return PATTERN
        .matcher(text)
        .results()
        .map(found -> new Word(found.group(), found.start(), found.group(1) != null));
  }

  /** The edits that turn one list into the other, whatever the spelling of units and numbers. */
  static List<Edit> edits(Stream<Word> from, Stream<Word> to, Limits limits) {
    var metered =
        new SequenceComparator<RawText>() {
          @Override
          public boolean equals(RawText one, int at, RawText other, int otherAt) {
            limits.spend(STEPS_OF_A_COMPARISON);
            return RawTextComparator.DEFAULT.equals(one, at, other, otherAt);
          }

          @Override
          public int hash(RawText words, int at) {
            return RawTextComparator.DEFAULT.hash(words, at);
          }
        };
    return MyersDiff.INSTANCE.diff(metered, lines(from), lines(to));
  }

  private static RawText lines(Stream<Word> words) {
    return new RawText(
        words.map(word -> word.spelling() + "\n").collect(Collectors.joining()).getBytes(UTF_8));
  }

  private String spelling() {
    String bare = text.replaceAll("[,\\h]", "");
    return quantity
        ? bare.replaceAll("[µμ]", "u").replace('×', 'x')
        : bare.toLowerCase(Locale.ROOT);
  }
}
