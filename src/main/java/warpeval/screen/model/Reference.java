package warpeval.screen.model;

import warpeval.screen.syntax.Parser;

/** A module, or something defined in one, by its full dotted name. */
record Reference(String name, Library library) {
  static Reference to(String name) {
    return new Reference(name, Library.of(name));
  }

  /** A chain of assignments can lengthen a name without end, so a very long one is forgotten. */
  Reference member(String member) {
    return name.length() > Parser.MAX_NAME
        ? new Reference(member, library)
        : new Reference(name.concat(".").concat(member), library);
  }

  String lastName() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
