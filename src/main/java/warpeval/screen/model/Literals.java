package warpeval.screen.model;

import org.jspecify.annotations.Nullable;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;
import warpeval.screen.syntax.Token;

/** Reads constants and arguments straight from the syntax. */
public final class Literals {
  private static final int MAX_DIGITS = 9;

  private Literals() {}

  /** The value of an integer such as {@code 2}, {@code 2.0} or {@code -1}, or the fallback. */
  public static int integer(Node node, int fallback) {
    boolean negative = node.is(Kind.UNARY) && node.operator() == Token.MINUS;
    Node number = negative ? node.child(0) : node;
    if (!number.is(Kind.NUMBER) || number.text().length() > MAX_DIGITS) {
      return fallback;
    }
    int value = 0;
    boolean fraction = false;
    for (int i = 0; i < number.text().length(); i++) {
      char c = number.text().charAt(i);
      if (c == '.') {
        fraction = true;
      } else if (c < '0' || c > (fraction ? '0' : '9')) {
        return fallback;
      } else if (!fraction) {
        value = value * 10 + c - '0';
      }
    }
    return negative ? -value : value;
  }

  public static @Nullable Node keyword(Node call, String name) {
    for (int i = 1; i < call.size(); i++) {
      if (call.child(i).is(Kind.KEYWORD) && call.child(i).text().equals(name)) {
        return call.child(i).child(0);
      }
    }
    return null;
  }

  /** Whether two expressions are spelled alike. */
  public static boolean same(Node one, Node other) {
    if (one.kind() != other.kind()
        || one.size() != other.size()
        || one.operator() != other.operator()
        || !one.text().equals(other.text())) {
      return false;
    }
    for (int i = 0; i < one.size(); i++) {
      if (!same(one.child(i), other.child(i))) {
        return false;
      }
    }
    return true;
  }

  /** A number that differs, in all likelihood, between expressions that are spelled differently. */
  public static int fingerprint(Node node) {
    int hash = node.text().hashCode() + node.operator().name().hashCode();
    for (int i = 0; i < node.size(); i++) {
      hash = 31 * hash + fingerprint(node.child(i));
    }
    return hash;
  }
}
