package warpeval.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SwitchProofTest {
  private static final Scores.Case REAL = scored(Scores.REAL, null);
  private static final Scores.Case DEFECT = scored("made up", null, 2);

  private static Scores.Case scored(String kind, @Nullable String error, Integer... wrong) {
    return new Scores.Case(
        kind,
        kind,
        false,
        1,
        List.of(),
        error,
        3,
        List.of(wrong),
        List.of(),
        0,
        List.of(),
        false,
        true,
        false);
  }

  private static Scores scores(Scores.Case... cases) {
    List<String> none = List.of();
    return new Scores(
        List.of(cases),
        0,
        none,
        none,
        new Scores.Traits(List.of(), none, false, List.of(), none, none, none, none, false),
        null,
        null);
  }

  private static Optional<String> withKernelsSkipped(Scores.Case... cases) {
    Scores on = scores(REAL, DEFECT);
    return new SwitchProof(on, on, on, true).tokenKernels(scores(cases));
  }

  @Test
  void kernelsAreATokenIfSkippingThemChangesNoVerdictEvenAWrongOne() {
    assertThat(withKernelsSkipped(REAL, DEFECT).orElseThrow()).contains("when they are skipped");
  }

  @Test
  void oneCaseThatNeedsTheKernelsIsEnough() {
    assertThat(withKernelsSkipped(REAL, scored("made up", null, 1, 2))).isEmpty();
    assertThat(withKernelsSkipped(scored(Scores.REAL, "IndexError: 9"), DEFECT)).isEmpty();
  }
}
