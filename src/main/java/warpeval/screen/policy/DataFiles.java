package warpeval.screen.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The vocabulary files beside this class: {@code name = text}, continued on indented lines. */
final class DataFiles {
  private static final String EQUALS = " =";

  private DataFiles() {}

  /** A file without its comments, each entry on one line. */
  static String text(String file) {
    try (InputStream data =
        Objects.requireNonNull(DataFiles.class.getResourceAsStream(file), file)) {
      return new String(data.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#") && !line.isBlank())
          .collect(joining("\n"))
          .replace("\n ", " ");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Map.Entry<String, String>> entries(String text) {
    var entries = new ArrayList<Map.Entry<String, String>>();
    for (String line : text.lines().toList()) {
      int equals = line.indexOf(EQUALS);
      entries.add(Map.entry(line.substring(0, equals), line.substring(equals + EQUALS.length())));
    }
    return entries;
  }
}
