package warpeval.screen.syntax;

import java.util.Arrays;

/** Collects the children of nodes under construction, with no list for each. */
final class NodeStack {
  private Node[] nodes = new Node[256];
  private int size;

  int mark() {
    return size;
  }

  void push(Node node) {
    if (size == nodes.length) {
      nodes = Arrays.copyOf(nodes, size * 2);
    }
    nodes[size++] = node;
  }

  void dropTo(int mark) {
    size = mark;
  }

  /** A node whose children are all that was pushed since the mark. */
  Node build(Kind kind, int line, int mark) {
    Node[] children = new Node[size - mark];
    System.arraycopy(nodes, mark, children, 0, children.length);
    size = mark;
    return new Node(kind, line, "", children);
  }
}
