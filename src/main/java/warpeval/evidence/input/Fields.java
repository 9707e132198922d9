package warpeval.evidence.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.io.UserError;

/** The fields of one JSON record, found in any letter case and checked as they are taken. */
public record Fields(JsonNode node, Function<String, UserError> errors) {
  public Fields at(String key) {
    JsonNode value = node.path(key);
    if (value.isMissingNode()) {
      value =
          node.propertyStream()
              .filter(field -> field.getKey().strip().equalsIgnoreCase(key))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(value);
    }
    return new Fields(value, errors);
  }

  public boolean isAbsent() {
    return node.isMissingNode() || node.isNull();
  }

  public boolean has(String key) {
    return !at(key).isAbsent();
  }

  /** This value as text, or "" if it is none. */
  public String text() {
    return node.isValueNode() && !node.isNull() ? node.asText() : "";
  }

  public String text(String key) {
    return at(key).text();
  }

  /** A word from a closed set, in lower case. */
  public String word(String key) {
    return text(key).strip().toLowerCase(Locale.ROOT);
  }

  public String required(String key) {
    if (!has(key) || !at(key).node.isValueNode()) {
      throw missing(key);
    }
    return text(key);
  }

  public String oneOf(String key, String... words) {
    if (!List.of(words).contains(word(key))) {
      throw errors.apply(
          key + " must be one of " + String.join(", ", words) + ". Export the file again.");
    }
    return word(key);
  }

  public boolean flag(String key) {
    return word(key).equals("true");
  }

  public List<Fields> list(String key) {
    JsonNode array = at(key).node;
    return array.isArray()
        ? array.valueStream().map(item -> new Fields(item, errors)).toList()
        : List.of();
  }

  /** This value as a whole number of either sign. */
  public long integer() {
    try {
      if (text().length() <= 30 && !text().matches(".*[eE][+-]?\\d{3,}")) {
        return new BigDecimal(text().strip()).longValueExact();
      }
    } catch (NumberFormatException | ArithmeticException notWhole) {
      // Reported below.
    }
    throw errors.apply(
        "\""
            + InputLimits.brief(text())
            + "\" is not a whole number below 2^63. Export the file again.");
  }

  public long integer(String key) {
    required(key);
    Fields value = at(key);
    return value.node.isIntegralNumber() && value.node.canConvertToLong()
        ? value.node.longValue()
        : value.integer();
  }

  /** A whole number that is not negative. */
  public long amount(String key) {
    long value = integer(key);
    if (value < 0) {
      throw errors.apply(key + " is negative. Export the file again.");
    }
    return value;
  }

  public long amountOrZero(String key) {
    return has(key) ? amount(key) : 0;
  }

  public @Nullable Long amountOrNull(String key) {
    return has(key) ? amount(key) : null;
  }

  private UserError missing(String key) {
    return errors.apply("the record has no " + key + ". Export the file again.");
  }
}
