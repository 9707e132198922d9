package warpeval.screen.patterns;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.FunctionModel;

/**
 * All that is known of one class of pattern. To add one, extend this and list it in {@link
 * Patterns}.
 */
abstract class Detector {
  final PatternClass pattern;

  /** One clause on what usually rules such code out. */
  final String disqualifier;

  Detector(PatternClass pattern, String disqualifier) {
    this.pattern = pattern;
    this.disqualifier = disqualifier;
  }

  /** The clearest spelling of the pattern in this function, if it has one. */
  abstract @Nullable Detection find(FunctionModel function);

  /** What a spelling that builds the big array runs out of, the likelier first. */
  List<Metric> exhaustedByBigArray() {
    return List.of(Metric.TIME, Metric.MEMORY);
  }

  /** Lines that are zero or repeated are dropped. */
  final Detection finding(Clarity clarity, String what, int... lines) {
    List<Integer> cited = Arrays.stream(lines).filter(line -> line > 0).distinct().boxed().toList();
    return new Detection(this, clarity, List.of(Metric.TIME), what, cited);
  }
}
