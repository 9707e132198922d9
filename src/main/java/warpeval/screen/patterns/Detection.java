package warpeval.screen.patterns;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.PatternClass;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Source;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;

/** A pattern in one function, before its lines are quoted. */
public final class Detection {
  /** Among equally clear findings, the one with more work written in it comes first. */
  public static final Comparator<Detection> CLEAREST_FIRST =
      Comparator.comparing(Detection::clarity).thenComparingInt(finding -> -finding.weight);

  private final Detector detector;
  private final Clarity clarity;
  private final List<Metric> exhausts;
  private final String what;
  private final List<Integer> lines;
  private int weight;
  private @Nullable CallSite reliesOn;

  /** The lines are those that show it, clearest first. */
  Detection(
      Detector detector, Clarity clarity, List<Metric> exhausts, String what, List<Integer> lines) {
    this.detector = detector;
    this.clarity = clarity;
    this.exhausts = exhausts;
    this.what = what;
    this.lines = lines;
  }

  /** The clearer of two; the first if they are equally clear. */
  static @Nullable Detection clearer(@Nullable Detection first, @Nullable Detection second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return second.clarity.compareTo(first.clarity) < 0 ? second : first;
  }

  Clarity clarity() {
    return clarity;
  }

  public PatternMatch quoted(Function<Integer, Source> quote) {
    return new PatternMatch(
        detector.pattern,
        exhausts,
        what,
        lines.stream().map(quote).toList(),
        detector.disqualifier);
  }

  boolean isFrom(Detector other) {
    return detector == other;
  }

  /** For a spelling that builds the big array. */
  Detection withMemory() {
    return new Detection(detector, clarity, detector.exhaustedByBigArray(), what, lines);
  }

  Detection weighing(int operations) {
    weight = operations;
    return this;
  }

  /** For a shape that the function's names speak against. */
  Detection doubted() {
    return clarity.compareTo(Clarity.FAINT) >= 0
        ? this
        : new Detection(detector, Clarity.FAINT, exhausts, what, lines);
  }

  /** Itself, with the class of the callee that it relies on, if it has no clear one of its own. */
  Detection following(FunctionModel function, Map<FunctionModel, Detection> findings) {
    if (reliesOn != null) {
      return findings.getOrDefault(reliesOn.callee(), this).through(reliesOn);
    }
    for (CallSite call : clarity == Clarity.GENERAL ? function.calls() : List.<CallSite>of()) {
      Detection callee = findings.get(call.callee());
      if (callee != null && callee.isClear() && callee.detector.pattern != PatternClass.CUDA_CALL) {
        return new Detection(
                callee.detector,
                clarity,
                callee.exhausts,
                what + ", and relies on " + call.name() + "()",
                lines)
            .weighing(weight);
      }
    }
    return this;
  }

  /** Whether it shows a pattern, and by more than its shape. */
  boolean isClear() {
    return clarity.compareTo(Clarity.LIKELY) <= 0;
  }

  /** What a caller of this function inherits. */
  Detection through(CallSite call) {
    String relies = "relies on " + call.name() + "(), which matches the pattern";
    var inherited =
        new Detection(detector, Clarity.INDIRECT, exhausts, relies, List.of(call.line()));
    inherited.reliesOn = call;
    return inherited;
  }
}
