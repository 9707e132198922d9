package warpeval.engine.messages;

import java.util.List;

/** A function of the target. */
public record NamedFunction(String path, String symbol) {
  public static NamedFunction of(String id) {
    List<String> parts = List.of(id.split("::", 2));
    return new NamedFunction(parts.get(0), parts.get(1));
  }
}
