package warpeval.validate.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.io.Json;

/** {@code report.json}, with each of its figures looked up in the records. */
public final class ReportJson {
  public static final String FILE = "report.json";
  private static final int LONGEST_ORIGIN = 600;

  private final JsonNode json;
  private final Results results;
  private final Limits limits;

  /** The line of each object, in the order in which they open. */
  private final Iterator<Integer> lines;

  private final Map<String, List<JsonNode>> journalObjects = new HashMap<>();
  private final IdentityHashMap<JsonNode, TiedFigure> byNode = new IdentityHashMap<>();
  private final List<TiedFigure> figures = new ArrayList<>();

  private ReportJson(JsonNode json, List<Integer> lines, Results results, Limits limits) {
    this.limits = limits;
    this.json = json;
    this.lines = lines.iterator();
    this.results = results;
    results.journal().forEach(entry -> index(entry.json()));
    collect(json);
  }

  /** Empty for the skill's reports, and for a file that is no JSON object. */
  public static Optional<ReportJson> read(
      DirectoryReader directory, Results results, Limits limits) {
    return results.file(FILE).filter(file -> file.brokenLines().isEmpty()).stream()
        .flatMap(file -> file.documents().stream())
        .map(JsonFile.Document::json)
        .filter(JsonNode::isObject)
        .findFirst()
        .map(json -> new ReportJson(json, objectLines(directory.text(FILE)), results, limits));
  }

  private static List<Integer> objectLines(String text) {
    List<Integer> lines = new ArrayList<>();
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          lines.add(parser.currentTokenLocation().getLineNr());
        }
      }
    } catch (IOException notStrictJson) {
      return lines;
    }
    return lines;
  }

  public JsonNode json() {
    return json;
  }

  /** Every figure, those that others follow from included. */
  public List<TiedFigure> figures() {
    return figures;
  }

  public Optional<TiedFigure> figure(JsonNode span) {
    return Optional.ofNullable(byNode.get(span));
  }

  /** The headings, paragraphs, bullets and cells, each an array of spans, as they are read. */
  public Stream<JsonNode> passages() {
    return json.path("sections")
        .valueStream()
        .flatMap(
            section ->
                Stream.concat(
                    Stream.of(section.path("title")),
                    section.path("blocks").valueStream().flatMap(ReportJson::passages)));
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

  private void collect(JsonNode node) {
    int line = node.isObject() && lines.hasNext() ? lines.next() : 1;
    node.forEach(this::collect);
    if (node.has("kind") && node.has("value")) {
      TiedFigure figure = tie(node, line);
      byNode.put(node, figure);
      figures.add(figure);
    }
  }

  private TiedFigure tie(JsonNode node, int line) {
    String kind = node.path("kind").asText();
    String text = node.path("text").asText();
    double value = node.path("value").asDouble();
    boolean marked = node.path("contended").asBoolean();
    List<TiedFigure> of =
        node.path("of").valueStream().flatMap(each -> figure(each).stream()).toList();
    if (!of.isEmpty()) {
      String origin =
          Limits.shortened(
              of.stream().map(TiedFigure::origin).collect(Collectors.joining(" and ")),
              LONGEST_ORIGIN);
      return new TiedFigure(
          line,
          kind,
          text,
          value,
          origin,
          Optional.empty(),
          of,
          TiedFigure.derive(kind, of),
          marked);
    }
    String file = node.path("file").asText();
    String name = node.path("case").asText();
    String field = node.path("field").asText();
    List<RawRecord> records =
        results.in(List.of(file)).stream()
            .filter(record -> record.caseName().equals(name))
            .toList();
    List<JsonNode> holders =
        file.equals(Results.JOURNAL)
            ? journalObjects.getOrDefault(name, List.of())
            : records.stream().map(RawRecord::json).toList();
    limits.spendOnPairs(holders.size() * (1L + field.length() / 10));
    // Of several that bear the name, the figure speaks of the one that it agrees with.
    Comparator<JsonNode> distance =
        Comparator.comparingDouble(holder -> Math.abs(amount(holder, field).orElseThrow() - value));
    Optional<JsonNode> holder =
        holders.stream().filter(each -> amount(each, field).isPresent()).min(distance);
    Optional<RawRecord> record =
        records.stream().filter(each -> holder.equals(Optional.of(each.json()))).findFirst();
    String origin =
        "%s of `%s` in %s".formatted(field, name, record.map(RawRecord::place).orElse(file));
    return new TiedFigure(
        line,
        kind,
        text,
        value,
        origin,
        record,
        of,
        holder.flatMap(each -> amount(each, field)),
        marked);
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
