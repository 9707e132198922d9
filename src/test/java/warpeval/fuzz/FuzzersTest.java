package warpeval.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A short, seeded run of every fuzzer. The long one is {@code scripts/fuzz}. */
class FuzzersTest {
  private static final int TRIES = 300;
  private static final Pattern VALUE = Pattern.compile("-?\\d[\\d.]*|\"[^\"]*\"");
  private static final List<String> STRAYS =
      List.of(
          "\"",
          ",",
          ";",
          "\n",
          "{",
          "}",
          "[",
          "]",
          "(",
          " ",
          "-",
          ".",
          ":",
          "0",
          "null",
          "NaN",
          "1e99",
          "-1",
          "true",
          "[]",
          "{}",
          "\"\"",
          "9223372036854775807",
          "4611686018427387903",
          "\0",
          "%s",
          "é");

  static Set<String> names() {
    return Fuzzers.classes().keySet();
  }

  @ParameterizedTest
  @MethodSource("names")
  void aDamagedInputGivesAResultOrAMessage(String name, @TempDir Path folder) {
    Fuzzer fuzzer = Fuzzers.named(name);
    List<byte[]> seeds = fuzzer.seeds(folder);
    assertThat(seeds).isNotEmpty().allSatisfy(seed -> fuzzer.read(seed, folder));
    var random = new Random(1);
    for (int attempt = 0; attempt < TRIES; attempt++) {
      String text = new String(seeds.get(attempt % seeds.size()), ISO_8859_1);
      for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
        text = damaged(text, random);
      }
      try {
        fuzzer.read(text.getBytes(ISO_8859_1), folder);
      } catch (RuntimeException fault) {
        throw new AssertionError(fault + " on\n" + text, fault);
      }
    }
  }

  private static String damaged(String text, Random random) {
    int at = random.nextInt(text.length());
    String before = text.substring(0, at);
    String stray = STRAYS.get(random.nextInt(STRAYS.size()));
    Matcher value = VALUE.matcher(text);
    return switch (random.nextInt(10)) {
      case 0 -> before;
      case 1 -> before + text.substring(Math.min(text.length(), at + 1 + random.nextInt(30)));
      case 2 -> before + (char) random.nextInt(256) + text.substring(at + 1);
      case 3, 4 -> withALineAddedOrLost(text, random);
      case 5 -> before + stray + text.substring(at);
      default ->
          value.find(at)
              ? text.substring(0, value.start()) + stray + text.substring(value.end())
              : text;
    };
  }

  private static String withALineAddedOrLost(String text, Random random) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    if (random.nextBoolean()) {
      lines.add(random.nextInt(lines.size()), lines.get(random.nextInt(lines.size())));
    } else {
      lines.remove(random.nextInt(lines.size()));
    }
    return String.join("\n", lines);
  }
}
