package warpeval.solutions;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of the recipes' own, formatted Python files, cut into its top-level pieces. */
record PythonFile(String docstring, List<Import> imports, List<Piece> pieces) {
  private static final Pattern DOCSTRING = Pattern.compile("(?s)\\A\"\"\".*?\"\"\"\n");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^(?:from (\\S+) )?import (\\([^)]*\\)|.+)\n");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^(?:(?:def|class) (\\w+)|(\\w+(?:, \\w+)*)(?:: [^=\n]+)? = )");
  private static final Pattern LEAD_IN = Pattern.compile("(?m)(^[@#].*\n)*\\z");
  private static final Pattern PROSE =
      Pattern.compile("(?s)\"\"\".*?\"\"\"|(?<!f)\"[^\"\n]*\"|#[^\n]*");
  private static final Pattern NAME = Pattern.compile("(?<![\\w.])[A-Za-z_]\\w*");

  /**
   * One imported name.
   *
   * @param from empty for a plain {@code import}
   */
  record Import(String from, String what) {
    String boundName() {
      return what.replaceFirst(".* as ", "").replaceFirst("\\..*", "");
    }
  }

  /** A definition with the statements that follow it. Those before the first define no name. */
  record Piece(List<String> names, String text) {
    Set<String> mentions() {
      return NAME.matcher(PROSE.matcher(text).replaceAll(" "))
          .results()
          .map(MatchResult::group)
          .collect(Collectors.toSet());
    }
  }

  static PythonFile parse(String source) {
    String docstring =
        DOCSTRING.matcher(source).results().findFirst().map(MatchResult::group).orElse("");
    String code = source.substring(docstring.length());
    List<Import> imports = new ArrayList<>();
    for (MatchResult line : IMPORT.matcher(code).results().toList()) {
      String from = Optional.ofNullable(line.group(1)).orElse("");
      Pattern.compile("[\\w.]+( as \\w+)?")
          .matcher(line.group(2))
          .results()
          .forEach(name -> imports.add(new Import(from, name.group())));
    }
    return new PythonFile(docstring, imports, pieces(IMPORT.matcher(code).replaceAll("")));
  }

  private static List<Piece> pieces(String code) {
    List<Piece> pieces = new ArrayList<>();
    List<String> names = List.of();
    int start = 0;
    Matcher definition = DEFINITION.matcher(code);
    while (definition.find()) {
      String before = code.substring(start, definition.start());
      int end = start + LEAD_IN.matcher(before).results().findFirst().orElseThrow().start();
      pieces.add(new Piece(names, code.substring(start, end)));
      names =
          List.of(Optional.ofNullable(definition.group(1)).orElse(definition.group(2)).split(", "));
      start = end;
    }
    pieces.add(new Piece(names, code.substring(start)));
    return pieces;
  }
}
