package warpeval.engine.routes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Inserts ASCII lines into a manifest, and leaves every other byte alone. */
final class ManifestEdit {
  private static final String BOM = "\u00EF\u00BB\u00BF";

  private final String bom;
  private final String lineEnd;
  private final List<String> lines;

  ManifestEdit(byte[] content) {
    String text = new String(content, ISO_8859_1);
    bom = text.startsWith(BOM) ? BOM : "";
    lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
    lines = new ArrayList<>(List.of(text.substring(bom.length()).split("(?<=\n)", -1)));
  }

  /** The number of the first line that matches, counted from 1. */
  Optional<Integer> find(String regex) {
    return IntStream.range(0, lines.size())
        .filter(at -> lines.get(at).strip().matches(regex))
        .mapToObj(at -> at + 1)
        .findFirst();
  }

  void insert(int before, String line) {
    lines.add(before - 1, line + lineEnd);
  }

  void append(String... added) {
    String gap = lines.get(lines.size() - 1).isEmpty() ? lineEnd : lineEnd + lineEnd;
    lines.add(gap + String.join(lineEnd, added) + lineEnd);
  }

  byte[] bytes() {
    return (bom + String.join("", lines)).getBytes(ISO_8859_1);
  }
}
