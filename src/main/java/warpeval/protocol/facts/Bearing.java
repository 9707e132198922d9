package warpeval.protocol.facts;

import java.util.List;
import java.util.stream.Stream;
import warpeval.protocol.target.Source;

/** A way in which a passage can bind, with the facts that it then asserts. */
public enum Bearing {
  PERMISSION("permission", Fact.YES, FactKey.NVIDIA_PERMITTED),
  DEPLOYMENT("A", Fact.YES, FactKey.FORBIDS_OPTIONAL_CUDA),
  BOUNDARY("B", Fact.YES, FactKey.TINY_CALLS, FactKey.ROUND_TRIP, FactKey.FIXED_BOUNDARY),
  INCUMBENT(
      "D",
      Fact.YES,
      FactKey.CUDA_CONFIRMED,
      FactKey.CUDA_MAINTAINED,
      FactKey.CUDA_MEETS_CONTRACT,
      FactKey.CUDA_NEAR_LIMIT),
  BUDGET("D-budget", "as quoted", FactKey.REGRESSION_BUDGET),
  DEPENDENCY("E-dependency", Fact.YES, FactKey.FORBIDS_DEPENDENCY),
  COMPILER("E-compiler", Fact.YES, FactKey.FORBIDS_RUNTIME_COMPILATION),
  CACHE("E-cache", Fact.YES, FactKey.FORBIDS_WRITABLE_CACHE),
  FALLBACK("E-fallback", Fact.YES, FactKey.FORBIDS_FALLBACK),
  PROFILE("F", Fact.NO, FactKey.REPRESENTATIVE),
  EITHER_WAY("", Fact.YES, FactKey.FORBIDS_OPTIONAL_CUDA, FactKey.NVIDIA_PERMITTED),
  NONE("", "as quoted", FactKey.REMARK);

  private final String word;
  private final String value;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<FactKey> keys;

  Bearing(String word, String value, FactKey... keys) {
    this.word = word;
    this.value = value;
    this.keys = List.of(keys);
  }

  public static Bearing of(FactKey key) {
    return key == FactKey.CPU_ONLY
        ? DEPLOYMENT
        : Stream.of(values()).filter(each -> each.keys.contains(key)).findFirst().orElse(NONE);
  }

  /** Those that the user can name. */
  public static List<Bearing> named() {
    return Stream.of(values()).filter(each -> !each.word.isEmpty()).toList();
  }

  public static String words(String separator) {
    return String.join(separator, named().stream().map(Bearing::word).toList());
  }

  public String word() {
    return word;
  }

  public boolean forbids() {
    return this == DEPLOYMENT || word.startsWith("E");
  }

  public boolean isAboutOneSeam() {
    return this == BOUNDARY || this == INCUMBENT;
  }

  public List<Fact> facts(Source source, Fact.Standing standing, Fact.Rank rank, String scope) {
    return keys.stream().map(key -> new Fact(key, value, source, standing, rank, scope)).toList();
  }
}
