package warpeval.screen.model.reading;

import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Library;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Trait;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;

/**
 * A call with its arguments worked out. The receiver of a method counts as its first operand.
 *
 * @param target what is called, if it was imported or defined in this file
 * @param all every operand and named argument, joined
 * @param pairing how the loops around it pair its operands up
 */
record Call(
    Node node,
    String name,
    @Nullable Reference target,
    boolean isMethod,
    Value first,
    Value second,
    Value all,
    long pairing) {

  int line() {
    return node.child(0).line();
  }

  Library library() {
    return target == null ? Library.OTHER : target.library();
  }

  /** A built-in or a function of {@code math}, which takes no arrays. */
  boolean isPlainPython() {
    return target == null ? !isMethod : target.library() == Library.PYTHON;
  }

  boolean isOfNumbers() {
    return first.any(Trait.SCALAR) && second.any(Trait.SCALAR) && !all.any(Trait.ARRAY);
  }

  boolean isUnder(String part) {
    return target != null && target.name().contains(part);
  }

  /** The syntax of an operand, if there are that many. */
  @Nullable Node operand(int position) {
    int child = isMethod ? position : position + 1;
    if (child == 0) {
      return node.child(0).child(0);
    }
    return child < node.size() && !node.child(child).is(Kind.KEYWORD) ? node.child(child) : null;
  }

  /** The axis, given by name or as this operand. */
  @Nullable Node axisAt(int position) {
    Node axis = Literals.keyword(node, "axis");
    axis = axis != null ? axis : Literals.keyword(node, "dim");
    return axis != null ? axis : operand(position);
  }

  /** Whether the last two operands are spelled alike, as in {@code dot(d, d)}. */
  boolean repeatsOperand() {
    int last = operand(2) == null ? 1 : 2;
    Node one = operand(last - 1);
    Node other = operand(last);
    return one != null && other != null && Literals.same(one, other);
  }
}
