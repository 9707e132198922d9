package warpeval.evidence.pytorch;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.input.Numbers;

/** The known fields of the event being read. One object serves for the whole file. */
final class TraceEvent {
  static final long UNKNOWN = Long.MIN_VALUE;

  /** In nanoseconds. It keeps the sum of a start and a length within a long. */
  private static final long LONGEST = Long.MAX_VALUE / 2;

  String phase = "";
  String category = "";
  String name = "";
  String process = "";
  String thread = "";
  long start;
  long duration;
  long externalId;
  long correlation;
  long device;
  long deviceType;
  long bytes;
  long totalAllocated;
  long totalReserved;

  void read(JsonStream json) throws IOException {
    phase = category = name = process = thread = "";
    externalId = 0;
    start = duration = correlation = device = deviceType = UNKNOWN;
    bytes = totalAllocated = totalReserved = UNKNOWN;
    json.eachMember(
        key -> {
          switch (key) {
            case "ph" -> phase = json.text();
            case "cat" -> category = json.text().toLowerCase(Locale.ROOT);
            case "name" -> name = json.text();
            case "pid" -> process = json.text();
            case "tid" -> thread = json.text();
            case "ts" -> start = scaled(json.parser(), 3);
            case "dur" -> duration = scaled(json.parser(), 3);
            case "args" -> json.eachMember(argument -> readArgument(argument, json.parser()));
            default -> {}
          }
        });
  }

  private void readArgument(String key, JsonParser value) throws IOException {
    switch (key) {
      case "external id" -> externalId = Math.max(0, scaled(value, 0));
      case "correlation" -> correlation = scaled(value, 0);
      case "device", "device id" -> device = scaled(value, 0);
      case "device type" -> deviceType = scaled(value, 0);
      case "bytes" -> bytes = scaled(value, 0);
      case "total allocated" -> totalAllocated = scaled(value, 0);
      case "total reserved" -> totalReserved = scaled(value, 0);
      default -> {}
    }
  }

  /** The value times a power of ten, from its digits, since a double would lose the last ones. */
  private static long scaled(JsonParser value, int decimals) throws IOException {
    char[] text = value.getTextCharacters();
    int from = value.getTextOffset();
    int length = value.getTextLength();
    long result = 0;
    int missing = decimals;
    boolean afterPoint = false;
    for (int at = from; at < from + length; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9 && result < LONGEST / 10 && (!afterPoint || missing > 0)) {
        result = 10 * result + digit;
        missing -= afterPoint ? 1 : 0;
      } else if (text[at] == '.' && !afterPoint) {
        afterPoint = true;
      } else {
        return unusual(new String(text, from, length), decimals);
      }
    }
    for (; missing > 0 && result < LONGEST / 10; missing--) {
      result *= 10;
    }
    return length == 0 || missing > 0 ? UNKNOWN : result;
  }

  private static long unusual(String text, int decimals) {
    if (!text.matches("-?\\d{1,30}(\\.\\d{0,30})?([eE][+-]?\\d{1,2})?")) {
      return UNKNOWN;
    }
    BigDecimal value = new BigDecimal(text).movePointRight(decimals);
    return value.abs().compareTo(BigDecimal.valueOf(LONGEST)) < 0 ? Numbers.round(value) : UNKNOWN;
  }
}
