package warpeval.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFilesTest {
  @ParameterizedTest
  @CsvSource({
    "UTF-8,false",
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-16LE,false",
    "windows-1252,false"
  })
  void everyUsualEncodingGivesTheSameText(String charset, boolean bom) {
    byte[] saved =
        ((bom ? "\uFEFF" : "") + "café — 5 µs\r\nend\r").getBytes(Charset.forName(charset));
    assertThat(TextFiles.decode(saved)).isEqualTo("café — 5 µs\nend\n");
  }
}
