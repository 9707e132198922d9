package warpeval.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Importer;

/** What holds for every format. */
class AnyFileTest extends DeskFixture {

  @ParameterizedTest
  @MethodSource("warpeval.evidence.Fixtures#textForms")
  void aFileReadsTheSameHoweverItWasSaved(String form) {
    String text = Fixtures.TEXTS.get(form);
    JsonNode clean = desk.read(text).json();
    assertThat(form).startsWith(clean.path("format").asText());
    assertThat(clean.path("trusted").asBoolean() && clean.path("complete").asBoolean()).isTrue();
    for (byte[] saved :
        List.of(
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
            text.getBytes(StandardCharsets.UTF_16BE),
            text.replace('\n', '\r').getBytes(Charset.forName("windows-1252")),
            ("\n" + text.replace("\n", "\n\n")).getBytes(UTF_8),
            text.stripTrailing().getBytes(UTF_8),
            Desk.gzip(text.getBytes(UTF_8)))) {
      assertThat(desk.read(saved).json()).isEqualTo(clean);
    }
  }

  @ParameterizedTest
  @MethodSource("warpeval.evidence.Fixtures#allForms")
  void aCutOffFileGivesAPartialPacketOnWhichNoGateRests(String form) {
    byte[] whole = Fixtures.bytes(form);
    byte[] packed = Desk.gzip(whole);
    int lost = form.equals("nsight text") ? 55 : 9;
    for (byte[] cut :
        List.of(
            Arrays.copyOf(whole, whole.length - lost), Arrays.copyOf(packed, packed.length - 12))) {
      Desk.Read read = desk.read(cut);
      assertThat(read.packet().complete()).isFalse();
      assertThat(read.packet().gaps()).anyMatch(gap -> gap.contains("is cut off"));
      assertThat(read.json().path("planes").findValuesAsText("level")).doesNotContain("complete");
      assertThat(read.imported().costs().profile().unfit()).isNotNull();
      assertThat(Desk.compare(desk.read(whole), read).path("comparable").asBoolean()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"name,latency_ms\n", "Name,Total Time (ns),Instances\n"})
  void aRowIsChargedForTheSpanAndTheStageThatItBecomes(String header) {
    String row = header.startsWith("name") ? "a,1\n" : "a,1,1\n";
    Path file = desk.save("p", header + row.repeat(1000));
    assertThatThrownBy(() -> new Evidence(new HeapBudget(500_000)).read(file, "p"))
        .hasMessageContaining("-Xmx");
  }

  @Test
  void anUnknownFormatIsToldTheKnownOnes() {
    for (String text : List.of("Dear diary, chapter 1\n", "{\"a\": 1}", "[1, 2]", "", "PK\3\4")) {
      for (Importer importer : Importers.ALL) {
        desk.assertRefused(text, importer.title());
      }
    }
    desk.assertRefused("{\n\"a\" 1}", "p:2: this is not valid JSON");
  }

  @Test
  void whatWouldExhaustTheHostIsRefused() {
    desk.assertRefused("{\"traceEvents\":" + "[".repeat(1000), "nested deeper");
    desk.assertRefused(Fixtures.COLLAPSED + "a".repeat(5 << 20), "longer than");
    desk.assertRefused(Fixtures.KERNELS.replace("4000000", "9e18") + "1,9e18,1,1,b\n", "too large");
    Path file = desk.save("p", Fixtures.PYTORCH);
    assertThatThrownBy(() -> new Evidence(new HeapBudget(2000)).read(file, "p"))
        .hasMessageContaining("-Xmx");

    var bomb = new java.io.ByteArrayOutputStream();
    bomb.writeBytes(Desk.gzip("{\"traceEvents\":[".getBytes(UTF_8)));
    Collections.nCopies(100, Desk.gzip(" ".repeat(1 << 20).getBytes(UTF_8)))
        .forEach(bomb::writeBytes);
    assertThatThrownBy(() -> desk.read(bomb.toByteArray())).hasMessageContaining("times its size");
  }
}
