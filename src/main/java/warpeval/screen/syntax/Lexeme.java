package warpeval.screen.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A token for readers that need no tree, but the whole text of each string.
 *
 * @param depth how many brackets enclose it. A bracket does not enclose itself
 */
public record Lexeme(Token kind, String text, int line, int depth) {
  public static final Set<Token> OPENERS =
      Set.of(Token.OPEN_PAREN, Token.OPEN_BRACKET, Token.OPEN_BRACE);
  public static final Set<Token> CLOSERS =
      Set.of(Token.CLOSE_PAREN, Token.CLOSE_BRACKET, Token.CLOSE_BRACE);

  /** Indentation is left out. */
  public static List<Lexeme> allOf(String script) {
    var tokens = new Tokens();
    new Tokenizer((script + "\n").getBytes(UTF_8), new Names(), tokens, Integer.MAX_VALUE).run();
    List<Lexeme> all = new ArrayList<>();
    for (int depth = 0; tokens.peek() != Token.END; tokens.skip()) {
      Token kind = tokens.peek();
      depth = kind == Token.NEWLINE ? 0 : Math.max(0, depth - (CLOSERS.contains(kind) ? 1 : 0));
      if (kind != Token.INDENT && kind != Token.DEDENT) {
        all.add(new Lexeme(kind, tokens.text(), tokens.line(), depth));
      }
      depth += OPENERS.contains(kind) ? 1 : 0;
    }
    return all;
  }
}
