package warpeval.screen.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts the code cells of a Jupyter notebook. Each line of code keeps the number that it has in
 * the {@code .ipynb} file, so that {@code path:line} opens at the right place in an editor. Where
 * the file holds several on one line, they take the next free numbers.
 */
final class Notebook {
  private static final Pattern MAGIC = Pattern.compile("(\\s*)(?:\\w+\\s*=\\s*)?[%!][%A-Za-z./].*");
  private static final Pattern OTHER_LANGUAGE =
      Pattern.compile("%%(?!time|capture|prun|memit).*", Pattern.DOTALL);

  private record Piece(int line, String text) {}

  private final StringBuilder code = new StringBuilder();
  private int line = 1;

  private Notebook() {}

  static String code(String json) {
    Notebook notebook = new Notebook();
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      while (parser.nextToken() != null) {
        if (parser.hasToken(JsonToken.START_ARRAY) && "cells".equals(parser.currentName())) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            notebook.cell(parser);
          }
        }
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("not a valid notebook", e);
    }
    return notebook.code.toString();
  }

  private void cell(JsonParser parser) throws IOException {
    boolean isCode = false;
    List<Piece> pieces = new ArrayList<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      parser.nextToken();
      if (field.equals("cell_type")) {
        isCode = parser.getText().equals("code");
      } else if (field.equals("source") && parser.hasToken(JsonToken.VALUE_STRING)) {
        pieces.add(piece(parser));
      } else if (field.equals("source") && parser.hasToken(JsonToken.START_ARRAY)) {
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          pieces.add(piece(parser));
        }
      } else {
        parser.skipChildren();
      }
    }
    if (isCode && !pieces.isEmpty() && !OTHER_LANGUAGE.matcher(pieces.get(0).text()).matches()) {
      pieces.forEach(this::append);
    }
  }

  private static Piece piece(JsonParser parser) throws IOException {
    return new Piece(parser.currentTokenLocation().getLineNr(), parser.getText());
  }

  private void append(Piece piece) {
    for (; line < piece.line(); line++) {
      code.append('\n');
    }
    for (String text : piece.text().lines().toList()) {
      Matcher magic = MAGIC.matcher(text);
      code.append(magic.matches() ? magic.group(1) + "pass" : text).append('\n');
      line++;
    }
  }
}
