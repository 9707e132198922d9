package warpeval.protocol.facts;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;

/**
 * One thing known or supposed about the target.
 *
 * @param scope what it speaks of: a seam's id, a file, a folder, or "" for everything
 * @param passage the number of the passage that the user bound to state it
 */
public record Fact(
    FactKey key,
    String value,
    Source source,
    Standing standing,
    Rank rank,
    String scope,
    @Nullable Integer passage) {
  public static final String YES = "yes";
  public static final String NO = "no";
  public static final String FLAG = "--fact ";

  /** How firmly a fact is held. Only the first three can satisfy a gate. */
  public enum Standing {
    /** A person or a document says so. */
    STATED,
    /** The user says that the quoted passage binds. */
    CONFIRMED,
    /** The cited code shows it. */
    OBSERVED,
    /** A guess, shown as an assumption. */
    INFERRED,
    /** A passage bears on the key and does not settle it: see {@link Passage}. */
    UNCLEAR
  }

  /** Who said it, lowest authority first. */
  public enum Rank {
    LOG,
    REPOSITORY,
    USER
  }

  public Fact(
      FactKey key, String value, Source source, Standing standing, Rank rank, String scope) {
    this(key, value, source, standing, rank, scope, null);
  }

  /** Whether it was given with {@code --fact}. */
  public boolean typed() {
    return source.place().startsWith(FLAG);
  }

  /** Whether the user said it in this evaluation, and not through a file. */
  public boolean direct() {
    return typed() || standing == Standing.CONFIRMED;
  }

  /** Whether the user singled it out, so that a general answer does not lift it. */
  public boolean firm() {
    return standing == Standing.CONFIRMED || (typed() && !scope.isEmpty());
  }

  /** Whether it replaces what the user said earlier in binding a passage. */
  boolean corrects(Fact bound) {
    return bound.passage != null
        && (bound.passage.equals(passage)
            || (typed() && key == bound.key && (scope.isEmpty() || scope.equals(bound.scope))));
  }

  public boolean outranks(Fact other) {
    return rank == other.rank ? direct() && !other.direct() : rank.compareTo(other.rank) > 0;
  }

  public boolean stated() {
    return standing == Standing.STATED || standing == Standing.CONFIRMED;
  }

  public boolean established() {
    return stated() || standing == Standing.OBSERVED;
  }

  /** Whether both come from one reading of one passage. */
  boolean saidWith(Fact other) {
    Bearing bearing = Bearing.of(key);
    // The person answers each of a model's proposals apart, but for the conditions of one gate.
    boolean asOne =
        rank != Rank.LOG || (bearing.isAboutOneSeam() && bearing == Bearing.of(other.key));
    return asOne
        && key != other.key
        && equals(new Fact(key, value, other.source, other.standing, other.rank, other.scope));
  }

  public boolean covers(Seam seam) {
    return seam.scopes().contains(scope);
  }
}
