package warpeval.screen.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import warpeval.io.Disk;

/** A file beside this class: {@code name = text}, continued on indented lines. */
final class WordList {
  private WordList() {}

  static List<Map.Entry<String, String>> entries(String file) {
    return Disk.unchecked(
            () -> {
              try (InputStream data = requireNonNull(WordList.class.getResourceAsStream(file))) {
                return new String(data.readAllBytes(), UTF_8);
              }
            })
        .replaceAll("\\R +", "")
        .lines()
        .filter(line -> !line.startsWith("#") && !line.isBlank())
        .map(line -> line.split(" = ", 2))
        .map(sides -> Map.entry(sides[0], sides[1]))
        .toList();
  }
}
