package warpeval.evidence;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.io.Json;
import warpeval.io.UserError;

/** Reads a table of stages, as people and spreadsheets save one, into the JSON profile's shape. */
final class StageTable {
  private static final List<String> AMOUNTS = List.of("latency_ms", "peak_memory_mib");

  /** A number whose last mark cannot be a thousands separator. */
  private static final Pattern DECIMAL =
      Pattern.compile(
          "[\\d.,]*[.,](\\d{1,2}|\\d{4,})|(0|\\d{4,})[.,]\\d+|[\\d.]+\\.\\d{3},\\d+|[\\d,]+,\\d{3}\\.\\d+");

  private StageTable() {}

  static JsonNode read(String file, String text) {
    for (char separator : new char[] {',', ';', '\t', '|'}) {
      List<List<String>> rows = rows(text, separator);
      for (int at = 0; at < rows.size(); at++) {
        List<String> header = rows.get(at).stream().map(StageTable::columnName).toList();
        if (header.contains("name") && AMOUNTS.stream().anyMatch(header::contains)) {
          String title =
              rows.subList(0, at).stream().flatMap(List::stream).collect(joining(" ")).strip();
          return profile(file, header, rows.subList(at + 1, rows.size())).put("profile", title);
        }
      }
    }
    throw new UserError(
        file
            + " is neither a JSON profile nor a table with the columns name, latency_ms and,"
            + " optionally, peak_memory_mib.");
  }

  private static List<List<String>> rows(String text, char separator) {
    var reader =
        new CsvMapper()
            .enable(CsvParser.Feature.WRAP_AS_ARRAY)
            .enable(CsvParser.Feature.TRIM_SPACES)
            .readerForListOf(String.class)
            .with(CsvSchema.emptySchema().withColumnSeparator(separator));
    try (MappingIterator<List<String>> rows = reader.readValues(text)) {
      return rows.readAll();
    } catch (IOException notThisSeparator) {
      return List.of();
    }
  }

  private static String columnName(String cell) {
    String name =
        cell.toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z]+", "_")
            .replaceAll("^_|_$", "")
            .replace("_", "");
    return name.equals("stage")
        ? "name"
        : AMOUNTS.stream()
            .filter(known -> known.replace("_", "").equals(name))
            .findFirst()
            .orElse(name);
  }

  private static ObjectNode profile(String file, List<String> header, List<List<String>> rows) {
    ObjectNode profile = Json.MAPPER.createObjectNode();
    ArrayNode stages = profile.putArray("stages");
    Optional<Character> decimalMark = decimalMark(header, rows);
    for (List<String> row : rows) {
      if (row.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
        throw new UserError(
            file
                + ": the row "
                + row
                + " has more cells than the header. Quote a value that holds the separator.");
      }
      Function<String, String> cell =
          column ->
              header.contains(column) && header.indexOf(column) < row.size()
                  ? row.get(header.indexOf(column)).strip()
                  : "";
      String name = cell.apply("name");
      if (columnName(name).equals("name") || name.startsWith("#")) {
        continue;
      }
      ObjectNode stage = Json.MAPPER.createObjectNode();
      AMOUNTS.stream()
          .filter(column -> !cell.apply(column).matches("(?i)|-|n/?a|null|none|unknown"))
          .forEach(
              column -> stage.put(column, number(file, name, cell.apply(column), decimalMark)));
      if (name.matches("(?i)(grand )?total:?|sum")) {
        profile.set("total_ms", stage.get("latency_ms"));
      } else if (!stage.isEmpty()) {
        stages.add(stage.put("name", name));
      }
    }
    return profile;
  }

  /** The mark that the table's own numbers use for decimals, if any of them shows it. */
  private static Optional<Character> decimalMark(List<String> header, List<List<String>> rows) {
    return rows.stream()
        .flatMap(
            row ->
                AMOUNTS.stream()
                    .map(header::indexOf)
                    .filter(at -> at >= 0 && at < row.size())
                    .map(row::get))
        .map(DECIMAL::matcher)
        .filter(Matcher::matches)
        .map(found -> found.group().replaceAll("[^.,]", ""))
        .map(marks -> marks.charAt(marks.length() - 1))
        .findFirst();
  }

  private static double number(
      String file, String stage, String cell, Optional<Character> decimalMark) {
    String text = cell.replaceAll("[\\s\\u00A0\\u202F'’_]", "");
    if (decimalMark.isEmpty() && text.matches("[1-9]\\d{0,2},\\d{3}")) {
      throw new UserError(
          "%s: %s for %s could be a decimal or a thousands separator. Write %s or %s."
              .formatted(file, cell, stage, text.replace(',', '.'), text.replace(",", "")));
    }
    String thousands = decimalMark.orElse('.') == '.' ? "," : ".";
    if (text.matches("[1-9]\\d{0,2}([" + thousands + "]\\d{3})+([^" + thousands + "\\d]\\d*)?")) {
      text = text.replace(thousands, "");
    }
    try {
      return new BigDecimal(text.replace(',', '.')).doubleValue();
    } catch (NumberFormatException e) {
      throw new UserError(
          file
              + ": "
              + cell
              + " for "
              + stage
              + " is not a number. Give plain digits, without a unit.",
          e);
    }
  }
}
