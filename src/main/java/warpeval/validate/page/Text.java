package warpeval.validate.page;

import java.util.List;
import java.util.stream.Stream;

/**
 * The inline content of a paragraph, heading or cell.
 *
 * @param plain what a reader sees, with its line breaks
 * @param prose the same, offset for offset, with code and escaped characters masked
 */
public record Text(int line, String plain, String prose, List<Mark> marks) {
  /** Stands in {@code prose} for a character that is data, and no part of the author's wording. */
  public static final char MASK = '\uFFFC';

  /** An em dash, or what people type for one. */
  public static final String DASH = "[—–-]{1,3}";

  public enum Style {
    STRONG,
    CODE,
    LINK
  }

  /** A styled range. Its {@code value} is a link's destination, otherwise the text. */
  public record Mark(Style style, int start, int end, String value) {}

  public static Text unstyled(int line, String words) {
    return new Text(line, words, words, List.of());
  }

  public Stream<Mark> marked(Style style) {
    return marks.stream().filter(mark -> mark.style() == style);
  }

  /** The text on one line, with single spaces. */
  public String words() {
    return plain.replaceAll("[\\s\\h]+", " ").strip();
  }

  public int lineAt(int offset) {
    return line + lineBreaks(plain, 0, offset);
  }

  public static int lineBreaks(String text, int from, int to) {
    int breaks = 0;
    for (int at = from; at < to; at++) {
      breaks += text.charAt(at) == '\n' ? 1 : 0;
    }
    return breaks;
  }

  public Text slice(int start, int end) {
    List<Mark> inside =
        marks.stream()
            .filter(mark -> mark.start() >= start && mark.end() <= end)
            .map(m -> new Mark(m.style(), m.start() - start, m.end() - start, m.value()))
            .toList();
    return new Text(
        lineAt(start), plain.substring(start, end), prose.substring(start, end), inside);
  }
}
