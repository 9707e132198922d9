package warpeval.screen.syntax;

/** Parses expressions by precedence climbing. It accepts somewhat more than Python does. */
final class ExpressionParser {
  /** CPython's own limit on open brackets. */
  static final int MAX_NESTING = 200;

  private static final int LOOSEST = Token.OR.precedence;
  private static final int COMPARISON = Token.IN.precedence;

  private final Tokens tokens;
  private final NodeStack stack;
  private int nesting;

  ExpressionParser(Tokens tokens, NodeStack stack) {
    this.tokens = tokens;
    this.stack = stack;
  }

  /** Forgets the brackets of a statement that was given up. */
  void reset() {
    nesting = 0;
  }

  /** One expression, or a tuple of them without brackets. */
  Node list() {
    return list(false);
  }

  /** The targets of a {@code for}, which stop before {@code in}. */
  Node targets() {
    return list(true);
  }

  Node optionalList() {
    return atExpression() ? list() : Node.EMPTY;
  }

  Node expression() {
    Node value = binary(LOOSEST);
    if (tokens.accept(Token.WALRUS)) {
      return new Node(Kind.ASSIGN, value.line(), "", nested(), value);
    }
    if (!tokens.accept(Token.IF)) {
      return value;
    }
    Node test = binary(LOOSEST);
    tokens.expect(Token.ELSE);
    return new Node(Kind.CONDITIONAL, value.line(), "", value, test, nested());
  }

  /** Parameters up to the closing token, which is a colon for a lambda. */
  Node parameters(Token close) {
    int start = tokens.line();
    int mark = stack.mark();
    while (!tokens.accept(close)) {
      switch (tokens.peek()) {
        case STAR, POWER, SLASH, COMMA -> tokens.skip();
        default -> {
          int line = tokens.line();
          String name = tokens.expect(Token.NAME);
          Node type = close != Token.COLON && tokens.accept(Token.COLON) ? nested() : Node.EMPTY;
          Node fallback = tokens.accept(Token.ASSIGN) ? nested() : Node.EMPTY;
          stack.push(new Node(Kind.PARAMETER, line, name, type, fallback));
        }
      }
    }
    return stack.build(Kind.SEQUENCE, start, mark);
  }

  /** The bases of a class, after the opening bracket, as a call of nothing. */
  Node arguments() {
    return applied(Kind.CALL, Node.EMPTY, Token.CLOSE_PAREN);
  }

  boolean atExpression() {
    return switch (tokens.peek()) {
      case NAME, NUMBER, STRING, OPEN_PAREN, OPEN_BRACKET, OPEN_BRACE, DOT -> true;
      case PLUS, MINUS, TILDE, NOT, STAR, LAMBDA, AWAIT, YIELD -> true;
      default -> false;
    };
  }

  private Node list(boolean targets) {
    Node first = targets ? binary(COMPARISON + 1) : expression();
    if (tokens.peek() != Token.COMMA) {
      return first;
    }
    int mark = stack.mark();
    stack.push(first);
    while (tokens.accept(Token.COMMA) && atExpression()) {
      stack.push(targets ? binary(COMPARISON + 1) : expression());
    }
    return stack.build(Kind.SEQUENCE, first.line(), mark);
  }

  private Node nested() {
    descend();
    Node value = expression();
    nesting--;
    return value;
  }

  private Node operand(int precedence) {
    descend();
    Node value = binary(precedence);
    nesting--;
    return value;
  }

  private void descend() {
    if (++nesting > MAX_NESTING) {
      throw new SyntaxProblem(tokens.line(), "nesting deeper than " + MAX_NESTING);
    }
  }

  private Node binary(int loosest) {
    Node left = unary();
    while (tokens.peek().precedence >= loosest && tokens.peek(1) != Token.IN_PLACE) {
      Token operator = tokens.peek();
      tokens.skip();
      if (operator == Token.NOT) {
        tokens.expect(Token.IN);
        operator = Token.IN;
      }
      Node right = operand(operator.precedence + (operator == Token.POWER ? 0 : 1));
      left = new Node(Kind.BINARY, left.line(), "", left, right).withOperator(operator);
    }
    return left;
  }

  private Node unary() {
    Token operator = tokens.peek();
    int precedence =
        switch (operator) {
          case NOT -> COMPARISON;
          case STAR, POWER -> COMPARISON + 1;
          case PLUS, MINUS, TILDE, AWAIT -> Token.POWER.precedence;
          default -> 0;
        };
    if (precedence == 0) {
      return trailers(atom());
    }
    int line = tokens.line();
    tokens.skip();
    return new Node(Kind.UNARY, line, "", operand(precedence)).withOperator(operator);
  }

  private Node trailers(Node atom) {
    Node value = atom;
    while (true) {
      if (tokens.accept(Token.DOT)) {
        value = new Node(Kind.ATTRIBUTE, tokens.line(), tokens.expect(Token.NAME), value);
      } else if (tokens.accept(Token.OPEN_PAREN)) {
        value = applied(Kind.CALL, value, Token.CLOSE_PAREN);
      } else if (tokens.accept(Token.OPEN_BRACKET)) {
        value = applied(Kind.SUBSCRIPT, value, Token.CLOSE_BRACKET);
      } else {
        return value;
      }
    }
  }

  private Node applied(Kind kind, Node target, Token close) {
    int mark = stack.mark();
    stack.push(target);
    while (tokens.peek() != close) {
      stack.push(kind == Kind.CALL ? argument() : index());
      if (!tokens.accept(Token.COMMA)) {
        break;
      }
    }
    tokens.expect(close);
    return stack.build(kind, target.line(), mark);
  }

  private Node argument() {
    if (tokens.peek(1) != Token.ASSIGN) {
      return comprehension(nested());
    }
    int line = tokens.line();
    String name = tokens.expect(Token.NAME);
    tokens.skip();
    return new Node(Kind.KEYWORD, line, name, nested());
  }

  private Node index() {
    int line = tokens.line();
    Node lower = bound();
    if (!tokens.accept(Token.COLON)) {
      return lower;
    }
    Node upper = bound();
    Node step = tokens.accept(Token.COLON) ? bound() : Node.EMPTY;
    return new Node(Kind.SLICE, line, "", lower, upper, step);
  }

  private Node bound() {
    return atExpression() ? nested() : Node.EMPTY;
  }

  private Node atom() {
    Token token = tokens.peek();
    int line = tokens.line();
    if (token == Token.NAME || token == Token.NUMBER) {
      return new Node(token == Token.NAME ? Kind.NAME : Kind.NUMBER, line, tokens.expect(token));
    }
    if (!atExpression()) {
      throw tokens.unexpected();
    }
    String text = tokens.expect(token);
    return switch (token) {
      case STRING -> {
        while (tokens.peek() == Token.STRING) {
          tokens.skip();
        }
        yield new Node(Kind.STRING, line, text);
      }
      case OPEN_PAREN -> display(line, Token.CLOSE_PAREN);
      case OPEN_BRACKET -> display(line, Token.CLOSE_BRACKET);
      case OPEN_BRACE -> display(line, Token.CLOSE_BRACE);
      case LAMBDA -> new Node(Kind.LAMBDA, line, "", parameters(Token.COLON), nested());
      case YIELD -> {
        tokens.accept(Token.FROM);
        descend();
        Node value = optionalList();
        nesting--;
        yield new Node(Kind.YIELD, line, "", value);
      }
      default -> {
        tokens.expect(Token.DOT);
        tokens.expect(Token.DOT);
        yield new Node(Kind.NAME, line, "...");
      }
    };
  }

  private Node display(int line, Token close) {
    int mark = stack.mark();
    while (tokens.peek() != close) {
      Node item = nested();
      if (close == Token.CLOSE_BRACE && tokens.accept(Token.COLON)) {
        item = new Node(Kind.SEQUENCE, item.line(), "", item, nested());
      } else if (tokens.accept(Token.AS)) {
        // The bracketed form of a with statement.
        item = new Node(Kind.ASSIGN, item.line(), "", item, nested());
      }
      item = comprehension(item);
      boolean alone = close == Token.CLOSE_PAREN || item.is(Kind.COMPREHENSION);
      if (alone && stack.mark() == mark && tokens.accept(close)) {
        return item;
      }
      stack.push(item);
      if (!tokens.accept(Token.COMMA)) {
        break;
      }
    }
    tokens.expect(close);
    return stack.build(Kind.SEQUENCE, line, mark);
  }

  /** The element alone, unless clauses follow it. */
  private Node comprehension(Node element) {
    if (tokens.peek() != Token.FOR && tokens.peek() != Token.ASYNC) {
      return element;
    }
    descend();
    int mark = stack.mark();
    stack.push(element);
    while (tokens.accept(Token.ASYNC) || tokens.peek() == Token.FOR) {
      int line = tokens.line();
      int clause = stack.mark();
      if (clause - mark > MAX_NESTING) {
        throw new SyntaxProblem(line, "nesting deeper than " + MAX_NESTING);
      }
      tokens.expect(Token.FOR);
      stack.push(targets());
      tokens.expect(Token.IN);
      do {
        stack.push(binary(LOOSEST));
      } while (tokens.accept(Token.IF));
      stack.push(stack.build(Kind.CLAUSE, line, clause));
    }
    nesting--;
    return stack.build(Kind.COMPREHENSION, element.line(), mark);
  }
}
