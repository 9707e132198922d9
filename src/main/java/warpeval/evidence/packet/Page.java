package warpeval.evidence.packet;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.InputLimits;

/** A Markdown page before its text is escaped. */
public record Page(String title, String status, List<String> bullets, List<Section> sections) {
  /** A list, or a table if it has a header. With neither items nor rows it reads "None". */
  public record Section(
      String title, List<String> items, List<String> header, List<List<Cell>> rows) {
    private static final int MOST_ROWS = 100;

    public static Section list(String title, List<String> items) {
      return new Section(title, items, List.of(), List.of());
    }

    /** {@code header} has its cells separated by commas. */
    public static <T> Section table(
        String title, String header, Collection<T> things, Function<T, List<?>> cells) {
      return new Section(
          things.size() > MOST_ROWS
              ? "%s (the first %s of %s)".formatted(title, MOST_ROWS, things.size())
              : title,
          List.of(),
          List.of(header.split(", ", -1)),
          things.stream()
              .limit(MOST_ROWS)
              .map(thing -> cells.apply(thing).stream().map(Cell::of).toList())
              .toList());
    }
  }

  /** {@code code} marks a name from the file. */
  public record Cell(String text, boolean code) {
    static Cell of(Object value) {
      return value instanceof Cell cell ? cell : new Cell(value.toString(), false);
    }
  }

  public static Cell name(String text) {
    return new Cell(InputLimits.brief(text), !text.isBlank());
  }

  public static String orUnknown(@Nullable Number value, Unit unit) {
    return value == null ? "unknown" : unit.exact(value);
  }
}
