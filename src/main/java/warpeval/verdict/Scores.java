package warpeval.verdict;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One route's cases, as the Python side saw them.
 *
 * @param devices where Warp kernels were launched
 * @param packages the installed packages that were loaded
 * @param shortcut what shows that it keeps answers, or the outputs that its kernels only pass on
 * @param spoiltBy the case after which CUDA was of no more use to the process, so that it stopped
 */
public record Scores(
    List<Case> cases,
    long launches,
    List<String> devices,
    List<String> packages,
    Traits traits,
    @Nullable String shortcut,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Case spoiltBy) {
  public static final String REAL = "real";
  public static final String FRESH = "fresh";
  public static final String REPEATED = "repeated";

  /**
   * One case, scored against the oracle.
   *
   * @param served whether a watched route gave the answer
   * @param lines the lines that ran in the files that a patch changes
   * @param wrong the outputs that disagree with the oracle
   * @param where the parts of the outcome that hold them
   * @param departs whether a bound seam's answer is not that of the code which rules
   */
  public record Case(
      String name,
      String kind,
      boolean served,
      long launches,
      List<String> lines,
      @Nullable String error,
      int outputs,
      List<Integer> wrong,
      List<String> where,
      double maxError,
      List<String> layout,
      boolean mutated,
      boolean mutantCaught,
      boolean departs) {
    public boolean right() {
      return error == null && wrong.isEmpty();
    }

    public boolean real() {
      return kind.equals(REAL);
    }
  }

  /**
   * What the calls show of the contract. Only a recording of the reference has the four after
   * {@code gradients}, and the last; only today's scores have {@code sensitive}.
   *
   * @param written the state that is compared, beside the result
   * @param kept the objects that the seam keeps for itself
   * @param varied the inputs that made-up cases change; none if that changes no output
   * @param dtypes those of the outputs
   * @param sensitive the outputs that today's code itself does not pin down
   * @param constant whether a call writes nothing, and returns what stands in the source
   */
  public record Traits(
      List<Input> arrays,
      List<String> devices,
      boolean gradients,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> written,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> kept,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> varied,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> dtypes,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> sensitive,
      boolean constant) {
    /** A GPU that kernels went to because the arrays are there, which is no fault of a patch. */
    public Optional<String> otherGpuWithArrays(List<String> launchedOn, String approved) {
      // Each library has its own words for a device.
      List<String> aliases =
          devices.stream()
              .map(name -> name.replaceFirst("(?i).*cuda\\D+(\\d+).*", "cuda:$1"))
              .toList();
      return launchedOn.stream()
          .filter(gpu -> gpu.startsWith("cuda") && !gpu.equals(approved) && aliases.contains(gpu))
          .findFirst();
    }
  }

  /** An array among the arguments. */
  public record Input(String name, String dtype, List<Long> shape, String type) {
    public String text() {
      return name + ": " + type + " " + dtype + shape;
    }
  }

  public List<Case> real() {
    return cases.stream().filter(Case::real).toList();
  }

  public Scores without(Set<String> names) {
    List<Case> others = cases.stream().filter(each -> !names.contains(each.name())).toList();
    return new Scores(others, launches, devices, packages, traits, shortcut, spoiltBy);
  }

  /** The call that made-up inputs start from. */
  public Case lastReal() {
    return real().get(real().size() - 1);
  }

  public int wrongOnReal() {
    return real().stream().mapToInt(each -> each.wrong().size()).sum();
  }

  public int outputsOnReal() {
    return real().stream().mapToInt(Case::outputs).sum();
  }

  public double maxErrorOnReal() {
    return real().stream().mapToDouble(Case::maxError).max().orElse(0);
  }

  public Optional<String> errorOnReal() {
    return real().stream().flatMap(each -> Stream.ofNullable(each.error())).findFirst();
  }

  /** The made-up cases that it rejects or gets wrong. */
  public List<String> defects() {
    return cases.stream()
        .filter(each -> !each.real() && !each.kind().equals(REPEATED) && !each.right())
        .map(Case::name)
        .toList();
  }

  /** Whether the same outputs fail once they are perturbed. */
  public boolean mutantCaught() {
    return cases.stream().anyMatch(Case::mutantCaught);
  }
}
