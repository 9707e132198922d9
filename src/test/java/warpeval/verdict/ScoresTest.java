package warpeval.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScoresTest {
  @ParameterizedTest
  @CsvSource({
    "cuda:1, cuda:1, true",
    "<CUDA Device 1>, cuda:1, true",
    "cuda:0, cuda:0, false",
    "cuda:0, cuda:1, false",
    "cuda:11, cuda:1, false",
    "cpu, cuda:1, false",
    "cpu, cpu, false"
  })
  void aPatchMayFollowTheArraysToAnotherGpu(String arrays, String kernels, boolean followed) {
    List<String> none = List.of();
    var traits =
        new Scores.Traits(List.of(), List.of(arrays), false, none, none, none, none, none, false);
    assertThat(traits.otherGpuWithArrays(List.of(kernels), "cuda:0").isPresent())
        .isEqualTo(followed);
  }
}
