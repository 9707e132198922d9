package warpeval.screen.syntax;

import java.util.Locale;

/** The kinds of token. Binary operators carry how tightly they bind; all others have zero. */
public enum Token {
  NAME,
  NUMBER,
  STRING,
  NEWLINE,
  INDENT,
  DEDENT,
  END,
  INVALID,
  OPEN_PAREN,
  CLOSE_PAREN,
  OPEN_BRACKET,
  CLOSE_BRACKET,
  OPEN_BRACE,
  CLOSE_BRACE,
  COMMA,
  COLON,
  SEMICOLON,
  DOT,
  ARROW,
  ASSIGN,
  WALRUS,
  /** The {@code =} of {@code +=} and its kin, which follows the token of the operator. */
  IN_PLACE,
  TILDE,
  ORDERING(4),
  EQUALITY(4),
  BIT_OR(5),
  BIT_XOR(6),
  BIT_AND(7),
  SHIFT(8),
  PLUS(9),
  MINUS(9),
  STAR(10),
  SLASH(10),
  FLOOR_SLASH(10),
  PERCENT(10),
  AT(10),
  POWER(12),
  // Keywords, from here to the end.
  OR(1),
  AND(2),
  NOT(4),
  IN(4),
  IS(4),
  AS,
  ASSERT,
  ASYNC,
  AWAIT,
  BREAK,
  CLASS,
  CONTINUE,
  DEF,
  DEL,
  ELIF,
  ELSE,
  EXCEPT,
  FINALLY,
  FOR,
  FROM,
  GLOBAL,
  IF,
  IMPORT,
  LAMBDA,
  NONLOCAL,
  PASS,
  RAISE,
  RETURN,
  TRY,
  WHILE,
  WITH,
  YIELD;

  final int precedence;

  Token() {
    this(0);
  }

  Token(int precedence) {
    this.precedence = precedence;
  }

  String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
