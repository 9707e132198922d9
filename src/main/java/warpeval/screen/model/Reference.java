package warpeval.screen.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.screen.syntax.Parser;

/** A module, or something defined in one, by its full dotted name. */
public record Reference(String name, Library library) {
  private static final Map<String, String> ARRAY_MODULES =
      Map.of(
          "np",
          "numpy",
          "xp",
          "numpy",
          "numpy",
          "numpy",
          "jnp",
          "jax.numpy",
          "torch",
          "torch",
          "cupy",
          "cupy",
          "scipy",
          "scipy");

  /** An array module is that module, whichever other module hands it on. */
  public static Reference to(String name) {
    Library library = Library.of(name);
    Reference module =
        library == Library.OTHER ? toArrayModule(name.substring(name.lastIndexOf('.') + 1)) : null;
    return module == null ? new Reference(name, library) : module;
  }

  /** The array module that goes by this name, even where it is passed around and never imported. */
  public static @Nullable Reference toArrayModule(String name) {
    String module = ARRAY_MODULES.get(name);
    return module == null ? null : new Reference(module, Library.of(module));
  }

  /** A chain of assignments can lengthen a name without end, so a very long one is forgotten. */
  public Reference member(String member) {
    Reference module = library == Library.OTHER ? toArrayModule(member) : null;
    if (module != null) {
      return module;
    }
    return name.length() > Parser.MAX_NAME
        ? new Reference(member, library)
        : new Reference(name.concat(".").concat(member), library);
  }

  public String lastName() {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
