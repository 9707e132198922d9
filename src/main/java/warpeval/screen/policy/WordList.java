package warpeval.screen.policy;

import java.util.List;
import java.util.Map;
import warpeval.io.TextFiles;

/** A file beside this class: {@code name = text}, continued on indented lines. */
final class WordList {
  private WordList() {}

  static List<Map.Entry<String, String>> entries(String file) {
    return TextFiles.resource(WordList.class, file)
        .replaceAll("\\R +", "")
        .lines()
        .filter(line -> !line.startsWith("#") && !line.isBlank())
        .map(line -> line.split(" = ", 2))
        .map(sides -> Map.entry(sides[0], sides[1]))
        .toList();
  }
}
