package warpeval.mcp;

import java.util.List;

/** The tools for a model that writes a patch. */
final class AuthorTools {
  private AuthorTools() {}

  static List<Tool> all() {
    return List.of();
  }
}
