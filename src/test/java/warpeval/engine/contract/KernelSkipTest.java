package warpeval.engine.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.engine.work.MissingEvidence;
import warpeval.io.Disk;
import warpeval.verdict.Scores;
import warpeval.verdict.SwitchProof;

class KernelSkipTest {
  private static final Scores.Case REAL = scored(Scores.REAL, null);
  private static final Scores.Case MADE_UP = scored("made up", null);
  private static final Optional<Scores> SOUND = scores(REAL, MADE_UP);
  private static final Optional<Scores> CRASHED = Optional.empty();
  private static final Optional<Scores> RAISED = scores(scored(Scores.REAL, "IndexError: 9"));

  private KernelSkip skip;

  @BeforeEach
  void leaveAnEarlierPatchsNote(@TempDir Path folder) {
    skip = new KernelSkip(folder.resolve("note"));
    Disk.write(skip.note(), "");
  }

  private static Scores.Case scored(String kind, @Nullable String error, Integer... wrong) {
    List<String> none = List.of();
    return new Scores.Case(
        kind, kind, false, 1, none, error, 3, List.of(wrong), none, 0, none, false, true, false);
  }

  private static Optional<Scores> scores(Scores.Case... cases) {
    List<String> none = List.of();
    var traits = new Scores.Traits(List.of(), none, false, none, none, none, none, none, false);
    return Optional.of(new Scores(Arrays.asList(cases), 0, none, none, traits, null, null));
  }

  private static <T> Function<@Nullable String, T> runs(boolean skips, T skipped, T control) {
    return note -> {
      if (note != null && skips) {
        Disk.write(Path.of(note), "");
      }
      return note == null ? control : skipped;
    };
  }

  private boolean passes(boolean skips, Optional<Scores> skipped, Optional<Scores> control) {
    Scores on = SOUND.orElseThrow();
    return skip.cases(runs(skips, skipped, control))
        .flatMap(new SwitchProof(on, on, on, true)::tokenKernels)
        .isEmpty();
  }

  @Test
  void aRunThatSkippedNothingProvesNothingHoweverItEnds() {
    for (var outcome : List.of(SOUND, CRASHED, RAISED, scores(scored(Scores.REAL, null, 1)))) {
      assertThatThrownBy(() -> passes(false, outcome, SOUND))
          .isExactlyInstanceOf(MissingEvidence.class)
          .hasMessageContaining("no launch could be skipped");
    }
  }

  @Test
  void anErrorOrACrashCountsOnlyIfTheControlIsFreeOfIt() {
    for (var outcome : List.of(CRASHED, RAISED)) {
      assertThat(passes(true, outcome, SOUND)).isTrue();
      assertThatThrownBy(() -> passes(true, outcome, outcome))
          .isExactlyInstanceOf(MissingEvidence.class)
          .hasMessageContaining("even when they run");
    }
  }

  @Test
  void aMadeUpCaseThatFailsAnywayDoesNotSaveATokenKernel() {
    Optional<Scores> both = scores(REAL, scored("made up", "RuntimeError: out of memory"));
    assertThat(passes(true, both, both)).isFalse();
  }

  @Test
  void aWrongAnswerNeedsNoControl() {
    assertThat(passes(true, scores(scored(Scores.REAL, null, 1)), CRASHED)).isTrue();
  }

  @Test
  void aWholeRunIsHeldToTheSameRules() {
    assertThat(skip.wholeRun(runs(true, false, true), () -> true, ok -> ok)).isFalse();
    assertThatThrownBy(() -> skip.wholeRun(runs(false, false, true), () -> true, ok -> ok))
        .hasMessageContaining("no launch could be skipped");
    assertThatThrownBy(() -> skip.wholeRun(runs(true, false, false), () -> true, ok -> ok))
        .hasMessageContaining("even when they run");
  }
}
