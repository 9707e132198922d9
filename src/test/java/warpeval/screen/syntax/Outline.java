package warpeval.screen.syntax;

import java.text.Normalizer;

/** The functions and loops of a tree, in the form that {@code outline.py} prints. */
final class Outline {
  private final StringBuilder text = new StringBuilder();
  private int clauses;

  private Outline() {}

  static String of(Node module) {
    Outline outline = new Outline();
    outline.visit(module);
    // Python folds names to this form.
    return Normalizer.normalize(outline.text + " " + outline.clauses, Normalizer.Form.NFKC);
  }

  private void visit(Node node) {
    String span = node.line() + "-" + node.endLine();
    String head =
        switch (node.kind()) {
          case CLASS -> "class " + node.text() + "[";
          case FUNCTION -> "def " + node.text() + " " + span + "[";
          case FOR -> "for " + span + "[";
          case WHILE -> "while " + span + "[";
          default -> "";
        };
    clauses += node.is(Kind.CLAUSE) ? 1 : 0;
    text.append(head);
    for (int i = 0; i < node.size(); i++) {
      visit(node.child(i));
    }
    text.append(head.isEmpty() ? "" : "]");
  }
}
