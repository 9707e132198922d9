package warpeval.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import warpeval.evidence.compare.TraceComparison;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Health;
import warpeval.evidence.packet.Imported;
import warpeval.evidence.packet.Packet;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Schemas;
import warpeval.io.UserError;

/** Saves fixtures and reads them back as packets, which must fit their schema. */
record Desk(Path folder) {
  static final String FILE = "p";

  /** A packet, with what tests ask of it. */
  record Read(Imported imported, JsonNode json) {
    List<JsonNode> facts(String code) {
      return json.path("facts")
          .valueStream()
          .filter(fact -> fact.path("code").asText().equals(code))
          .toList();
    }

    long value(String code) {
      assertThat(facts(code)).as(code).isNotEmpty();
      return facts(code).get(0).path("value").asLong();
    }

    /** Each fact of a code as {@code label=value}. */
    List<String> entries(String code) {
      return facts(code).stream()
          .map(fact -> fact.path("label").asText() + "=" + fact.path("value").asText())
          .toList();
    }

    List<String> errors() {
      return imported.packet().health().issues().stream()
          .filter(Health.Issue::breaksTrust)
          .map(Health.Issue::code)
          .distinct()
          .toList();
    }

    String level(String plane) {
      return json.at("/planes/" + plane + "/level").asText();
    }

    Packet packet() {
      return imported.packet();
    }
  }

  Path save(String name, byte[] content) {
    return Disk.unchecked(() -> Files.write(folder.resolve(name), content));
  }

  Path save(String name, String text) {
    return save(name, text.getBytes(UTF_8));
  }

  Read read(String text) {
    return read(text.getBytes(UTF_8));
  }

  Read read(byte[] content) {
    return read(save(FILE, content));
  }

  static Read read(Path file) {
    return checked(new Evidence(HeapBudget.ofHeap()).read(file, Disk.name(file)));
  }

  static Read checked(Imported imported) {
    return new Read(imported, Schemas.require("evidence", Json.tree(imported.packet())));
  }

  JsonNode compare(String baseline, String candidate) {
    return compare(read(baseline), read(candidate));
  }

  static JsonNode compare(Read baseline, Read candidate) {
    return Schemas.require(
        "comparison",
        Json.tree(TraceComparison.of(baseline.imported, candidate.imported, 1.5).document()));
  }

  void assertRefused(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  static byte[] gzip(byte[] content) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  /** JSON written with single quotes. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  static String json(String text, Object... values) {
    return text.formatted(values).replace('\'', '"');
  }
}
