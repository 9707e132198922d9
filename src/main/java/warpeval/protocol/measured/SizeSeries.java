package warpeval.protocol.measured;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Warm calls on inputs that were resized along one axis.
 *
 * @param captured the size that the workload used
 * @param capBytes the host memory that a case was allowed, if it could be capped
 * @param points in order of size
 * @param follows the lengths and numbers that change with the axis, or none where a recipe made the
 *     inputs. Null in a journal of version 1, whose results at these sizes were not checked
 */
public record SizeSeries(
    String axis,
    long captured,
    @Nullable Long capBytes,
    List<Point> points,
    @Nullable List<String> follows) {
  /** How one route fared at one size. */
  public enum Result {
    MEASURED,
    OUT_OF_MEMORY,
    /** Its results disagree with the oracle's, so it has no figures. */
    WRONG,
    /** Left out for time, or not usable; the note says why. */
    NOT_MEASURED
  }

  /**
   * One route at one size.
   *
   * @param file its record's file, or "" if it never ran
   * @param note of a measured point, why its results were not checked, or ""
   */
  public record Point(
      String variant,
      long size,
      Result result,
      @Nullable Measurement measurement,
      String file,
      String note) {
    public boolean unchecked() {
      return result == Result.MEASURED && !note.isEmpty();
    }
  }

  /** Two measured sizes between which something changes. */
  public record Bracket(long below, long above) {}

  /** Between these sizes, the faster of two routes stops being {@code fasterBelow}. */
  public record Crossover(Bracket bracket, String fasterBelow, String fasterAbove) {}

  /** Whether the axis is a symbol such as N, and not a noun such as points. */
  public boolean symbolic() {
    return follows != null && !follows.isEmpty();
  }

  SizeSeries without(Set<String> routes) {
    return new SizeSeries(
        axis,
        captured,
        capBytes,
        points.stream().filter(point -> !routes.contains(point.variant())).toList(),
        follows);
  }

  public List<Point> of(String route) {
    return points.stream().filter(point -> point.variant().equals(route)).toList();
  }

  public Optional<Measurement> at(String route, long size) {
    return of(route).stream()
        .filter(point -> point.size() == size)
        .flatMap(point -> Stream.ofNullable(point.measurement()))
        .findFirst();
  }

  /** Sizes at which the two are the same lie inside a bracket, and never end one. */
  public List<Crossover> crossovers(String one, String other) {
    List<Crossover> found = new ArrayList<>();
    String leader = "";
    long ledAt = 0;
    for (Point point : of(one)) {
      Optional<String> faster = faster(one, other, point.size());
      if (faster.isPresent()) {
        if (!leader.isEmpty() && !leader.equals(faster.get())) {
          found.add(new Crossover(new Bracket(ledAt, point.size()), leader, faster.get()));
        }
        leader = faster.get();
        ledAt = point.size();
      }
    }
    return found;
  }

  /** Empty where the two are the same, or one has no time. */
  public Optional<String> faster(String one, String other, long size) {
    return at(one, size)
        .flatMap(first -> at(other, size).map(second -> first.seconds() / second.seconds()))
        .filter(ratio -> !Figures.isSame(Math.max(ratio, 1 / ratio)))
        .map(ratio -> ratio < 1 ? one : other);
  }

  /** From the largest size that fitted, or 0, to the first that ran out of memory. */
  public Optional<Bracket> capacity(String route) {
    long fitted = 0;
    for (Point point : of(route)) {
      if (point.result() == Result.OUT_OF_MEMORY) {
        return Optional.of(new Bracket(fitted, point.size()));
      }
      fitted = point.result() == Result.NOT_MEASURED ? fitted : point.size();
    }
    return Optional.empty();
  }
}
