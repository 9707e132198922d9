package warpeval.screen.model;

/** A module, or something defined in one, by its full dotted name. */
record Reference(String name, Library library) {
  static Reference to(String name) {
    return new Reference(name, Library.of(name));
  }

  Reference member(String member) {
    return new Reference(name.concat(".").concat(member), library);
  }

  String lastName() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
