package warpeval.validate;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Json;

/** {@code report.json}, with each of its figures looked up in the records. */
final class Ledger {
  static final String FILE = "report.json";

  private final JsonNode json;
  private final Results results;
  private final Map<String, Integer> lines;
  private final Map<String, List<JsonNode>> journalObjects = new HashMap<>();
  private final IdentityHashMap<JsonNode, TiedFigure> byNode = new IdentityHashMap<>();
  private final List<TiedFigure> figures = new ArrayList<>();

  private Ledger(JsonNode json, Map<String, Integer> lines, Results results) {
    this.json = json;
    this.lines = lines;
    this.results = results;
    results.journal().forEach(entry -> index(entry.json()));
    collect(json, "");
  }

  /** Empty for the skill's reports, and for a file that is no JSON object. */
  static Optional<Ledger> read(ReportDirectory directory, Results results) {
    if (!directory.has(FILE)) {
      return Optional.empty();
    }
    String text = directory.text(FILE);
    JsonFile file = JsonFile.parse(FILE, text);
    return file.documents().stream()
        .map(JsonFile.Document::json)
        .filter(json -> json.isObject() && file.brokenLines().isEmpty())
        .findFirst()
        .map(json -> new Ledger(json, objectLines(text), results));
  }

  private static Map<String, Integer> objectLines(String text) {
    Map<String, Integer> lines = new HashMap<>();
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          lines.put(
              parser.getParsingContext().pathAsPointer().toString(),
              parser.currentTokenLocation().getLineNr());
        }
      }
    } catch (IOException notStrictJson) {
      return lines;
    }
    return lines;
  }

  JsonNode json() {
    return json;
  }

  /** Every figure, those that others follow from included. */
  List<TiedFigure> figures() {
    return figures;
  }

  Optional<TiedFigure> figure(JsonNode span) {
    return Optional.ofNullable(byNode.get(span));
  }

  /** The headings, paragraphs, bullets and cells, each an array of spans, as they are read. */
  Stream<JsonNode> passages() {
    return json.path("sections")
        .valueStream()
        .flatMap(
            section ->
                Stream.concat(
                    Stream.of(section.path("title")),
                    section.path("blocks").valueStream().flatMap(Ledger::passages)));
  }

  private static Stream<JsonNode> passages(JsonNode block) {
    return Stream.of(
            Stream.of(block.path("text")),
            block.path("items").valueStream(),
            block.path("columns").valueStream(),
            block.path("rows").valueStream().flatMap(JsonNode::valueStream))
        .flatMap(passages -> passages);
  }

  /** An object of the journal is known by each of its strings. */
  private void index(JsonNode node) {
    for (JsonNode member : node) {
      if (node.isObject() && member.isTextual()) {
        journalObjects.computeIfAbsent(member.asText(), name -> new ArrayList<>()).add(node);
      }
      index(member);
    }
  }

  private void collect(JsonNode node, String pointer) {
    node.properties().forEach(field -> collect(field.getValue(), pointer + "/" + field.getKey()));
    for (int at = 0; node.isArray() && at < node.size(); at++) {
      collect(node.get(at), pointer + "/" + at);
    }
    if (node.has("kind") && node.has("value")) {
      TiedFigure figure = tie(node, lines.getOrDefault(pointer, 1));
      byNode.put(node, figure);
      figures.add(figure);
    }
  }

  private TiedFigure tie(JsonNode node, int line) {
    String kind = node.path("kind").asText();
    String text = node.path("text").asText();
    double value = node.path("value").asDouble();
    List<TiedFigure> of =
        node.path("of").valueStream().flatMap(each -> figure(each).stream()).toList();
    if (!of.isEmpty()) {
      String origin = of.stream().map(TiedFigure::origin).collect(Collectors.joining(" and "));
      return new TiedFigure(
          line, kind, text, value, origin, Optional.empty(), of, TiedFigure.derive(kind, of));
    }
    String file = node.path("file").asText();
    String name = node.path("case").asText();
    String field = node.path("field").asText();
    List<RawRecord> records =
        results.in(List.of(file)).stream()
            .filter(record -> record.caseName().equals(name))
            .toList();
    Stream<JsonNode> holders =
        file.equals(Results.JOURNAL)
            ? journalObjects.getOrDefault(name, List.of()).stream()
            : records.stream().map(RawRecord::json);
    // Of several that bear the name, the figure speaks of the one that it agrees with.
    Comparator<JsonNode> distance =
        Comparator.comparingDouble(holder -> Math.abs(amount(holder, field).orElseThrow() - value));
    Optional<JsonNode> holder =
        holders.filter(each -> amount(each, field).isPresent()).min(distance);
    Optional<RawRecord> record =
        records.stream().filter(each -> holder.equals(Optional.of(each.json()))).findFirst();
    String origin =
        "%s of `%s` in %s".formatted(field, name, record.map(RawRecord::place).orElse(file));
    return new TiedFigure(
        line, kind, text, value, origin, record, of, holder.flatMap(each -> amount(each, field)));
  }

  /** A field that holds a list stands for its length. */
  private static Optional<Double> amount(JsonNode holder, String field) {
    if (!field.startsWith("/")) {
      return Optional.empty();
    }
    JsonNode found = holder.at(field);
    return found.isArray()
        ? Optional.of((double) found.size())
        : Optional.of(found.asDouble())
            .filter(number -> found.isNumber() && Double.isFinite(number));
  }
}
