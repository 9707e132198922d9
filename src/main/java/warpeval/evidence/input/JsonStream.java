package warpeval.evidence.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import warpeval.io.Json;
import warpeval.io.UserError;

/** Walks a JSON file without holding it. What came before a cut is kept. */
public final class JsonStream {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(InputLimits.NESTING)
                  .maxStringLength(InputLimits.CHARACTERS)
                  .build())
          .build();

  private final Input input;
  private final JsonParser parser;

  /** Something to do at the present value, which it must read to its end. */
  public interface Step {
    void run() throws IOException;
  }

  /** Something to do at the value of a key, in lower case. A value left unread is skipped. */
  public interface Member {
    void at(String key) throws IOException;
  }

  /** Something to do at the first token of a document. */
  public interface Walk {
    void from(JsonStream json) throws IOException;
  }

  private JsonStream(Input input, JsonParser parser) {
    this.input = input;
    this.parser = parser;
  }

  public static void walk(Input input, Walk walk) {
    walk(input, UnaryOperator.identity(), walk);
  }

  /** {@code repair} may mend the text on its way to the parser. */
  public static void walk(Input input, UnaryOperator<Reader> repair, Walk walk) {
    try (var text = new Watched(repair.apply(input.characters()));
        JsonParser parser = LENIENT.createParser(text)) {
      try {
        parser.nextToken();
        walk.from(new JsonStream(input, parser));
      } catch (JsonProcessingException e) {
        if (!text.ended) {
          throw input.errorAt(parser.currentLocation().getLineNr(), problem(e));
        }
        input.markCutOff();
      }
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  /** One line of a JSON Lines file. Empty if the file was cut off within it. */
  public static Optional<Fields> line(String line, Input input, Lines lines) throws IOException {
    try (JsonParser parser = LENIENT.createParser(line)) {
      var json = new JsonStream(input, parser);
      parser.nextToken();
      JsonNode tree = json.tree(Long.MAX_VALUE);
      if (parser.nextToken() != null) {
        throw lines.error("there is more after the record. Put each record on its own line.");
      }
      return Optional.of(new Fields(tree, lines::error));
    } catch (JsonProcessingException e) {
      lines.reject(problem(e));
      return Optional.empty();
    }
  }

  /** The parser's own message is left out, since it quotes the file. */
  private static String problem(JsonProcessingException e) {
    return e instanceof StreamConstraintsException
        ? "its JSON is nested deeper than %d levels, or has an overlong value. No known format does that."
            .formatted(InputLimits.NESTING)
        : "this is not valid JSON. Check the commas, quotes and brackets there.";
  }

  public JsonParser parser() {
    return parser;
  }

  public boolean atArray() {
    return parser.hasToken(JsonToken.START_ARRAY);
  }

  public void eachMember(Member member) throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      parser.skipChildren();
      return;
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      member.at(key.toLowerCase(Locale.ROOT).strip());
      parser.skipChildren();
    }
  }

  public void eachElement(Step step) throws IOException {
    if (!atArray()) {
      parser.skipChildren();
      return;
    }
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      step.run();
      parser.skipChildren();
    }
  }

  /** Refuses a second document, which would otherwise go unread. */
  public void requireEnd() throws IOException {
    if (parser.nextToken() != null) {
      throw error("there is more after the JSON document. Give each run its own file.");
    }
  }

  /** The present value as a name, or "" if it is none. */
  public String text() throws IOException {
    JsonToken token = parser.currentToken();
    return token == null || !token.isScalarValue() || token == JsonToken.VALUE_NULL
        ? ""
        : InputLimits.name(parser.getText());
  }

  public double number() throws IOException {
    double value = parser.getValueAsDouble(Double.NaN);
    if (!Double.isFinite(value) || parser.currentToken().isBoolean() || text().isEmpty()) {
      throw error("a number is expected here. Export the file again.");
    }
    return value;
  }

  /** The present value, whole. It must be small. */
  public Fields record() throws IOException {
    long line = parser.currentLocation().getLineNr();
    JsonNode tree = tree(parser.currentLocation().getCharOffset() + InputLimits.CHARACTERS);
    return new Fields(tree, problem -> input.errorAt(line, problem));
  }

  public UserError error(String problem) {
    return input.errorAt(parser.currentLocation().getLineNr(), problem);
  }

  private JsonNode tree(long end) throws IOException {
    if (parser.currentLocation().getCharOffset() > end) {
      throw error(
          "one record is longer than "
              + InputLimits.CHARACTERS
              + " characters. Check its brackets.");
    }
    var nodes = Json.MAPPER.getNodeFactory();
    if (atArray()) {
      ArrayNode array = nodes.arrayNode();
      eachElement(() -> array.add(tree(end)));
      return array;
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode object = nodes.objectNode();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (object.replace(key, tree(end)) != null) {
          throw error("a key is given twice in one object. Keep one.");
        }
      }
      return object;
    }
    return switch (requireNonNullElse(parser.currentToken(), JsonToken.VALUE_NULL)) {
      case VALUE_STRING -> nodes.textNode(InputLimits.name(parser.getText()));
      case VALUE_NUMBER_INT -> nodes.numberNode(parser.getBigIntegerValue());
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      default -> nodes.nullNode();
    };
  }

  /** The parser asks for text past the end only if the document is unfinished there. */
  private static final class Watched extends FilterReader {
    private boolean ended;

    Watched(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int got = super.read(into, offset, length);
      // A character that was cut in two arrives last and alone, as a replacement character.
      ended = got < 0 || (got == 1 && into[offset] == '\uFFFD');
      return ended ? -1 : got;
    }
  }
}
