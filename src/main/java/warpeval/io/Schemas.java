package warpeval.io;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Checks JSON against the files of {@code schemas/}. */
public final class Schemas {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          builder ->
              builder.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().locale(Locale.ENGLISH).build()));
  private static final Map<String, Schema> LOADED = new ConcurrentHashMap<>();

  private Schemas() {}

  /** What is wrong with a document under {@code schemas/<name>.schema.json}. */
  public static List<String> violations(String name, JsonNode document) {
    if (Schemas.class.getResource(resource(name)) == null) {
      return List.of("there is no such kind of document");
    }
    return LOADED.computeIfAbsent(name, Schemas::load).validate(document).stream()
        .map(error -> (error.getInstanceLocation() + " " + error.getMessage()).strip())
        .toList();
  }

  /** For documents that the tool itself made, where a violation is its own fault. */
  public static JsonNode require(String name, JsonNode document) {
    List<String> violations = violations(name, document);
    if (!violations.isEmpty()) {
      throw new HostError(
          "A " + name + " document breaks its schema: " + String.join("; ", violations));
    }
    return document;
  }

  private static Schema load(String name) {
    try (InputStream in = Schemas.class.getResourceAsStream(resource(name))) {
      return REGISTRY.getSchema(requireNonNull(in, name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String resource(String name) {
    return "/bundle/schemas/" + name + ".schema.json";
  }
}
