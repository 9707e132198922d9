package warpeval.protocol.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What will run, where and for how long. An approval covers exactly this. */
public record Plan(Map<Part, String> parts) {
  public static final Plan NONE = new Plan(Map.of());
  public static final Plan DEFAULTS =
      new Plan(
          Map.of(
              Part.DEVICE,
              "cuda:0",
              Part.RUNNER,
              "local",
              Part.ATTEMPTS,
              "3",
              Part.TIMEOUT,
              "14400"));

  /** The parts that a shell runs in a scratch copy. */
  public static final List<Part> COMMANDS =
      List.of(Part.WORKLOAD, Part.CHECK, Part.TESTS, Part.BUILD, Part.AUTHOR);

  /** Each is named for its option. */
  public enum Part {
    WORKLOAD,
    CHECK,
    TESTS,
    BUILD,
    ORACLE,
    AUTHOR,
    ATTEMPTS,
    PYTHON,
    /** Requirements, with a space between them. */
    WITH,
    DEVICE,
    WINDOW,
    /** In seconds. */
    BUDGET,
    RUNNER,
    SBATCH,
    /** In seconds. */
    WAIT,
    /** In seconds. */
    TIMEOUT
  }

  public Optional<String> get(Part part) {
    return Optional.ofNullable(parts.get(part));
  }

  public Optional<Integer> number(Part part) {
    return get(part).map(Integer::valueOf);
  }

  /** The one that the user named. */
  public Optional<String> interpreter() {
    return get(Part.PYTHON).filter(name -> !Setup.asksForPrivate(name));
  }

  /** The packages that the user asked for. */
  public List<String> added() {
    return get(Part.WITH).map(all -> List.of(all.split(" ", -1))).orElse(List.of());
  }

  public String device() {
    return get(Part.DEVICE).orElseThrow();
  }

  /** In seconds. */
  public int timeout() {
    return number(Part.TIMEOUT).orElseThrow();
  }

  public Plan with(Part part, String value) {
    return new Plan(Map.of(part, value)).over(this);
  }

  public Plan over(Plan weaker) {
    Map<Part, String> merged = new HashMap<>(weaker.parts);
    merged.putAll(parts);
    return new Plan(merged);
  }

  public Plan without(List<Part> dropped) {
    Map<Part, String> kept = new HashMap<>(parts);
    dropped.forEach(kept::remove);
    return new Plan(kept);
  }
}
