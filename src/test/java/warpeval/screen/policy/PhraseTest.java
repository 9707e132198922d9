package warpeval.screen.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhraseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          a (b | c d) e       = a c d e          = true
          a (b | c d) e       = a c e            = false
          a [b] {c}           = a c c c          = true
          a !b _              = a b              = false
          a !b _              = a c              = true
          copy~ library+      = copied libraries = true
          library+            = libraried        = false
          # /m?s/             = 1.5ms            = true
          we will not         = We won’t         = true
          cpu only or <modal> = CPU-only/must    = true
          """)
  void matchesWholeWords(String pattern, String text, boolean matches) {
    assertThat(PhraseParser.parse(pattern, Grammar::phrase).isAll(Words.of(text)))
        .isEqualTo(matches);
  }

  @Test
  void rejectsUnbalancedBrackets() {
    assertThatThrownBy(() -> PhraseParser.parse("(a ] b", Grammar::phrase))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
