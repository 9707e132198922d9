package warpeval.screen.policy;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.protocol.target.Source;

/** Prose to be read. Its name is what a fact cites. */
public record Document(String name, String text) {
  private static final int MOST_AROUND = 300;
  private static final Pattern FILE_NAME = Pattern.compile("(?<![\\w-])[\\w-]++\\.\\p{Alpha}++");

  /** The file names that stand in it, in lower case. */
  Stream<String> mentions() {
    return FILE_NAME.matcher(text).results().map(found -> found.group().toLowerCase(Locale.ROOT));
  }

  /**
   * Where these words stand, however their lines are broken. The rest of their paragraph is quoted
   * with them, since a few words can be cut to say the opposite.
   */
  public Optional<Source> cite(String words) {
    Matcher found =
        Pattern.compile(
                Stream.of(words.strip().split("\\s+", -1))
                    .map(Pattern::quote)
                    .collect(joining("\\s+")))
            .matcher(text);
    if (words.isBlank() || !found.find()) {
      return Optional.empty();
    }
    String before = text.substring(0, found.start());
    int opens = before.lastIndexOf("\n\n") + 1;
    int closes = (text + "\n\n").indexOf("\n\n", found.end());
    int from = Math.max(opens, found.start() - MOST_AROUND);
    int to = Math.min(closes, found.end() + MOST_AROUND);
    return Optional.of(
        Source.at(
            name,
            1 + ProseBlock.lineBreaks(before),
            (from > opens ? "…" : "")
                + ProseBlock.oneLine(text.substring(from, to))
                + (to < closes ? "…" : "")));
  }
}
