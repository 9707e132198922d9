package warpeval.screen.syntax;

/** What a node is. Each comment gives its children in order. */
public enum Kind {
  /** Stands where an optional child is absent, and for statements that do nothing. */
  EMPTY,
  /** Also {@code None}, {@code True}, {@code False} and {@code ...}. */
  NAME,
  NUMBER,
  STRING,
  /** The object. */
  ATTRIBUTE,
  /** The object, then an index per axis. */
  SUBSCRIPT,
  /** Lower bound, upper bound, step. */
  SLICE,
  /** The callee, then the arguments. */
  CALL,
  /** The value of a named argument. */
  KEYWORD,
  /** The operand. */
  UNARY,
  /** Left and right; comparisons, {@code and} and {@code or} too. */
  BINARY,
  /** The value if true, the test, the value if false. */
  CONDITIONAL,
  /** The parameters, the body. */
  LAMBDA,
  /** The items of a tuple, list, set or dict. */
  SEQUENCE,
  /** The element, then the clauses. */
  COMPREHENSION,
  /** The target, the iterable, then the conditions. */
  CLAUSE,
  /** The value. */
  YIELD,
  /** Statements. */
  BLOCK,
  /** The decorators, the parameters, the body. */
  FUNCTION,
  /** The annotation, the default. */
  PARAMETER,
  /** The decorators, the bases, the body. */
  CLASS,
  /** The value, then the targets. */
  ASSIGN,
  /** The target, the value. */
  AUGMENTED,
  /** The target, the iterable, the body, the {@code else} block. */
  FOR,
  /** The test, the body, the {@code else} block. */
  WHILE,
  /** A test and a block per branch; {@code else}, {@code except} and {@code case} have no test. */
  BRANCHES,
  /** The value. */
  RETURN,
  BREAK,
  /** What an {@code assert}, {@code raise} or {@code del} evaluates. */
  CHECK,
  /** The name that is bound, or {@code *}. The text is the dotted name of what it is bound to. */
  IMPORT
}
