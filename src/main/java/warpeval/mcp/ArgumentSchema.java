package warpeval.mcp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schema of a tool's arguments, or of a form that the person fills in. */
final class ArgumentSchema {
  private final Map<String, Object> properties = new LinkedHashMap<>();
  private final List<String> required = new ArrayList<>();

  /** The fields of a tool that acts on one evaluation. */
  static ArgumentSchema withId() {
    return new ArgumentSchema()
        .optional(
            "id", text("The evaluation. Default: the one last started from the server's folder."));
  }

  static Map<String, Object> text(String description) {
    return Map.of("type", "string", "description", description);
  }

  static Map<String, Object> flag(String description) {
    return Map.of("type", "boolean", "description", description);
  }

  static Map<String, Object> oneOf(List<String> words, String description) {
    return Map.of("type", "string", "enum", words, "description", description);
  }

  static Map<String, Object> list(Map<String, Object> item, String description) {
    return Map.of("type", "array", "items", item, "minItems", 1, "description", description);
  }

  ArgumentSchema optional(String name, Map<String, Object> type) {
    properties.put(name, type);
    return this;
  }

  ArgumentSchema required(String name, Map<String, Object> type) {
    required.add(name);
    return optional(name, type);
  }

  /** An argument that is not listed is an error, so none can be slipped in or silently dropped. */
  Map<String, Object> schema() {
    Map<String, Object> closed = new LinkedHashMap<>(form());
    closed.put("additionalProperties", false);
    return closed;
  }

  Map<String, Object> form() {
    return Map.of("type", "object", "properties", properties, "required", required);
  }
}
