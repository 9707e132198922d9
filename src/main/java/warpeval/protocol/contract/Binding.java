package warpeval.protocol.contract;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.plan.Tolerance;

/**
 * How a recipe's operation maps onto a seam, and how well its reference gave the captured results.
 *
 * @param settings for each parameter without a role, the values seen, as Python source
 * @param disputes the inputs that its patches would answer otherwise than today's code, or than a
 *     named oracle; null in journals of version 1
 */
public record Binding(
    String recipe,
    Map<String, Role> roles,
    Map<String, Object> options,
    Map<String, List<String>> settings,
    Tolerance tolerance,
    List<Size> size,
    int outputs,
    int wrong,
    double maxError,
    @Nullable Site site,
    @Nullable List<String> disputes) {
  private static final int MOST_NAMED = 3;

  /** A parameter, and the attributes that lead from it to an array or a number. */
  public record Role(
      List<String> access, String container, String dtype, int rank, @Nullable String subclass) {}

  /** A quantity that drives the cost. */
  public record Size(String name, long count) {}

  /** Only stored journals hold this. */
  public record Site(
      @Nullable Integer importLine,
      @Nullable Integer decoratorLine,
      @Nullable Boolean inPackage,
      List<String> imports) {}

  /** False for a near miss. */
  public boolean exact() {
    return wrong == 0;
  }

  /** Why the recipe is not used although it fits, and how the user can overrule that. */
  public Optional<String> dispute() {
    if (disputes == null || disputes.isEmpty()) {
      return Optional.empty();
    }
    int more = disputes.size() - MOST_NAMED;
    return Optional.of(
        "the recipe %s fits, but gives other values, order or ties than the code at hand on: %s%s. That code is taken to be right; `--oracle %s` says that the recipe is"
            .formatted(
                recipe,
                disputes.stream().limit(MOST_NAMED).collect(joining(", ")),
                more > 0 ? " and " + more + " more" : "",
                Contract.Stated.RECIPE));
  }

  public String sizeText() {
    return size.stream().map(axis -> axis.count() + " " + axis.name()).collect(joining(", "));
  }
}
