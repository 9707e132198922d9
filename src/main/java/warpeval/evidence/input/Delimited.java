package warpeval.evidence.input;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The header of a table whose cells are separated by one of the usual characters. */
public record Delimited(char separator, List<String> header) {
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern TOTAL = Pattern.compile("(?i)\\**+((grand )?totals?|sum)[:*]*+");
  private static final int LONGEST_HEADER = 10_000;
  private static final CsvFactory CSV = new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES);

  /** The line as a header, if some separator gives cells that pass the test. */
  public static Optional<Delimited> header(String line, Predicate<List<String>> test) {
    return SEPARATORS
        .chars()
        .filter(separator -> line.length() < LONGEST_HEADER && line.indexOf(separator) >= 0)
        .mapToObj(
            separator ->
                new Delimited((char) separator, split(line, (char) separator).orElse(List.of())))
        .filter(table -> test.test(table.header))
        .findFirst();
  }

  /** Letters and digits alone, in lower case: column names are matched by these. */
  public static String key(String cell) {
    return cell.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "");
  }

  /** Whether the cell names the row of totals that a person or a spreadsheet adds. */
  public static boolean saysTotal(String cell) {
    return TOTAL.matcher(cell).matches();
  }

  /** The cells of the row that starts on this line; none if the file ends within its quotes. */
  public List<String> row(String line, Lines lines) throws IOException {
    Optional<List<String>> whole = split(line, separator);
    if (whole.isEmpty()) {
      whole = split(lines.withQuotesClosed(line), separator);
    }
    if (whole.isEmpty()) {
      lines.reject("its quotes do not pair up. Double a quote that is part of a value.");
    }
    List<String> cells = whole.orElse(List.of());
    if (cells.stream().skip(header.size()).anyMatch(cell -> !cell.isEmpty())) {
      throw lines.error(
          "the row has more cells than the header. Quote a value that holds the separator.");
    }
    return cells;
  }

  private static Optional<List<String>> split(String line, char separator) {
    List<String> cells = new ArrayList<>();
    // The parser would take a leading tab for a space, and not for the end of an empty cell.
    try (CsvParser parser = CSV.createParser("x" + separator + line)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          cells.add(parser.getText().replace('\u00A0', ' ').strip());
        }
      }
    } catch (IOException brokenQuotes) {
      return Optional.empty();
    }
    return Optional.of(cells.subList(1, cells.size()));
  }
}
