package warpeval.screen.manifests;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import warpeval.protocol.Source;

/** The text of one manifest. */
record ManifestFile(String path, String text) {
  private static final int QUOTE_LIMIT = 200;

  JsonNode parse(ObjectMapper format) {
    try {
      return format.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e.getOriginalMessage(), e);
    }
  }

  Source at(int line, String quote) {
    String words = quote.strip();
    return Source.at(path, line, words.substring(0, Math.min(words.length(), QUOTE_LIMIT)));
  }

  /** Cites {@code words} where they first stand after {@code key}: tree parsers keep no lines. */
  Source find(String key, String words) {
    int from = Math.max(0, indexOfWord(key, 0));
    int found = indexOfWord(words, from);
    int end = found < 0 ? from : found;
    int line = 1;
    for (int i = text.indexOf('\n'); i >= 0 && i < end; i = text.indexOf('\n', i + 1)) {
      line++;
    }
    return at(line, words);
  }

  /** The path of a file that this one refers to. */
  String sibling(String reference) {
    var parts = new ArrayDeque<>(List.of(path.split("/")));
    parts.removeLast();
    for (String part : reference.strip().split("[/\\\\]", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.equals(".")) {
        parts.addLast(part);
      }
    }
    return String.join("/", parts);
  }

  private int indexOfWord(String word, int from) {
    if (word.isEmpty()) {
      return -1;
    }
    for (int i = text.indexOf(word, from); i >= 0; i = text.indexOf(word, i + 1)) {
      if (!inName(i - 1) && !inName(i + word.length())) {
        return i;
      }
    }
    return -1;
  }

  private boolean inName(int index) {
    if (index < 0 || index >= text.length()) {
      return false;
    }
    char c = text.charAt(index);
    return Character.isLetterOrDigit(c) || c == '-' || c == '_';
  }
}
