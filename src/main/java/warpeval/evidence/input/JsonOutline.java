package warpeval.evidence.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.io.UserError;

/**
 * The keys near the start of a JSON file, in lower case, to tell its format by. Those of the
 * objects in a bare array start with {@code []}.
 *
 * @param fault why the JSON could not be read that far
 */
public record JsonOutline(Set<String> keys, @Nullable UserError fault) {
  private static final int MOST_TOKENS = 200_000;

  static JsonOutline of(Input input) {
    Set<String> keys = new HashSet<>();
    String text = input.opening().stripLeading();
    if (!Stream.of("{", "[", "//", "/*").anyMatch(text::startsWith)) {
      return new JsonOutline(keys, null);
    }
    try {
      JsonStream.walk(input, json -> collect(json.parser(), json.atArray(), keys));
      return new JsonOutline(keys, null);
    } catch (UserError fault) {
      return new JsonOutline(keys, fault);
    }
  }

  private static void collect(JsonParser parser, boolean bare, Set<String> keys)
      throws IOException {
    int keyDepth = bare ? 2 : 1;
    for (int seen = 0; seen < MOST_TOKENS && !parser.getParsingContext().inRoot(); seen++) {
      if (parser.nextToken() == JsonToken.FIELD_NAME
          && parser.getParsingContext().getNestingDepth() <= keyDepth) {
        keys.add(
            (bare ? "[]" : "")
                + InputLimits.brief(parser.currentName().strip().toLowerCase(Locale.ROOT)));
      }
    }
  }

  public boolean hasAny(String... wanted) {
    return Stream.of(wanted).anyMatch(keys::contains);
  }
}
