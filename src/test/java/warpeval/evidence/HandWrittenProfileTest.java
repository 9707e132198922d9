package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.UserError;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Figures;
import warpeval.protocol.Profile;

class HandWrittenProfileTest {
  private static final Profile EXPECTED =
      new Profile(
          "p",
          2.0,
          List.of(
              new Profile.StageCost("snap", 0.0075, 40 * Figures.MIB),
              new Profile.StageCost("draw", 1.2005, null)));

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {"Total_MS": 2000, "other": 1, "stages": [
          {"name": "snap", "latency_ms": "7.5", "peak_memory_mib": 40},
          {"name": "draw", "latency_ms": 1200.5}]}
        """,
        """
        name,latency_ms,peak_memory_mib
        snap,7.5,40
        draw,"1,200.5",
        total,"2,000",
        """,
        """
        Week 12;;

        Stage;Latency (ms);Peak memory (MiB)
        snap;7,5;40
        ;;
        draw;1.200,5;n/a
        Total;2.000
        """,
        """
        peak_memory_mib\tname\tlatency_ms
        40\tsnap\t7.5
        -\tdraw\t1200.5
        -\ttotal\t2000
        """
      })
  void everyUsualSpellingGivesTheSameProfile(String text) {
    assertThat(HandWrittenProfile.read("p", text).profile()).isEqualTo(EXPECTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "name;latency_ms/snap;1,200 | decimal or a thousands",
        "name,latency_ms/snap,7,5 | more cells",
        "name,latency_ms/snap,7 ms | without a unit",
        "name,latency_ms/snap,-7 | not negative",
        "{\"stages\": [ | not valid JSON",
        "hello | neither a JSON profile nor a table"
      })
  void whatIsAmbiguousOrBrokenIsRefused(String text, String message) {
    assertThatThrownBy(() -> HandWrittenProfile.read("p", text.replace('/', '\n')))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "'\"profile\": \"a Smoke test\"', true",
    "'\"representative\": false', true",
    "'\"profile\": \"demolition site\"', false"
  })
  void aProfileMayDisownItself(String field, boolean disowned) {
    List<Fact> facts =
        HandWrittenProfile.read(
                "p", "{" + field + ", \"stages\": [{\"name\": \"a\", \"latency_ms\": 1}]}")
            .facts();
    assertThat(facts.stream().anyMatch(fact -> fact.key() == FactKey.REPRESENTATIVE))
        .isEqualTo(disowned);
  }

  @Property(tries = 500, seed = "9")
  void aCutOrDamagedFileNeverCrashes(
      @ForAll boolean json,
      @ForAll @IntRange(max = 44) int at,
      @ForAll @Chars({'"', ',', ';', '\n', '{', ']', 'e', '-'}) char stray) {
    String text =
        json
            ? "{\"stages\": [{\"name\": \"snap\", \"latency_ms\": 7.5}]}"
            : "name,latency_ms,peak_memory_mib\nsnap,7.5,40\nb,1,2\n";
    for (String damaged :
        List.of(text.substring(0, at), text.substring(0, at) + stray + text.substring(at))) {
      try {
        assertThat(HandWrittenProfile.read("p.txt", damaged).profile().stages()).isNotEmpty();
      } catch (UserError refused) {
        assertThat(refused).hasMessageStartingWith("p.txt");
      }
    }
  }
}
