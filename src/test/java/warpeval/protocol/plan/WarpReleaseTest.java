package warpeval.protocol.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;

class WarpReleaseTest {
  private static final Source SOURCE = new Source("requirements.txt:1", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          warp-lang                                | 13.0 | 7.5 | <=1.20.1
          warp-lang                                |      |     | <=1.20.1
          warp-lang                                | 12.9 | 9.0 | <=1.17.0
          warp-lang                                | 12.0 |     | <=1.17.0
          warp-lang                                | 13.4 | 7.0 | <=1.17.0
          warp-lang                                | 13.0 | 12.0| <=1.20.1
          Warp_Lang[torch] >= 1.13, <2             | 12.4 | 8.0 | >=1.13,<=1.17.0
          warp-lang<1.15                           | 13.0 | 8.0 | <1.15
          warp-lang>=1.19                          | 12.4 | 8.0 | >=1.19,<=1.20.1
          warp-lang>=1.30                          | 13.0 | 8.0 | >=1.30
          warp-lang==1.*                           | 12.4 | 8.0 | ==1.*,<=1.17.0
          warp-lang>1.5; python_version < "3.12"   | 13.0 | 8.0 | >1.5,<=1.20.1
          """)
  void theTargetsRangeIsCutToWhatTheGpuRuns(
      String declared, String cuda, String capability, String clauses) {
    String asked =
        WarpRelease.requirement(List.of(new Dependency("warp-lang", declared, "", null, SOURCE)));
    assertThat(WarpRelease.isNamedBy(declared)).isTrue();
    assertThat(WarpRelease.on(new WarpRelease.Gpu(cuda, capability), asked))
        .isEqualTo("warp-lang" + clauses);
  }

  @Test
  void aPinIsKeptWhateverTheGpu() {
    String asked =
        WarpRelease.requirement(
            List.of(new Dependency("warp-lang", "warp-lang>=1", "gpu", "1.19.0", SOURCE)));
    assertThat(WarpRelease.on(new WarpRelease.Gpu("12.4", "8.0"), asked))
        .isEqualTo("warp-lang==1.19.0");
    assertThat(WarpRelease.isNamedBy("warp-lang-extras")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "==1.9.1, true", "<1.12, true", "~=1.9.1, true", "==1.11.*, true", "<=1.11.1, true",
    "~=1.9, false", "<=1.12, false", "==1.12.0, false", "!=1.9, false", "==1.*, false",
    ">=1.30, false", "==1.12.0.dev1, false"
  })
  void aRangeIsTooOldOnlyIfItAdmitsNothingLater(String clause, boolean tooOld) {
    assertThat(WarpRelease.isTooOld("warp-lang" + clause)).isEqualTo(tooOld);
  }

  /** Versions 1.0.0 to 1.9.9 are the numbers 0 to 99 here. */
  @Test
  void theBoundsAgreeWithTryingEveryVersion() {
    var random = new Random(17);
    for (int round = 0; round < 2000; round++) {
      int own = 1 + random.nextInt(98);
      int release = 1 + random.nextInt(98);
      List<String> clauses =
          List.of("<", "<=", ">", ">=", "==", "~=", "!=").stream()
              .map(operator -> operator + version(own))
              .toList();
      List<IntPredicate> meanings =
          List.of(
              each -> each < own,
              each -> each <= own,
              each -> each > own,
              each -> each >= own,
              each -> each == own,
              each -> each >= own && each / 10 == own / 10,
              each -> each != own);
      int pick = random.nextInt(clauses.size());
      VersionRange range = VersionRange.of(clauses.get(pick));
      assertThat(range.endsBelow(version(release)))
          .as("%s ends below %s", range, version(release))
          .isEqualTo(IntStream.range(release, 100).noneMatch(meanings.get(pick)));
      assertThat(range.beginsAbove(version(release)))
          .as("%s begins above %s", range, version(release))
          .isEqualTo(IntStream.rangeClosed(0, release).noneMatch(meanings.get(pick)));
    }
  }

  private static String version(int number) {
    return "1.%d.%d".formatted(number / 10, number % 10);
  }
}
