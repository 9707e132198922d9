package warpeval.evidence.packet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What {@code compare} needs of a trace. An importer fills it in. */
public final class Run {
  /** Runs are comparable only if these agree. */
  public final Map<String, String> conditions = new TreeMap<>();

  /** The same, for values that may be secret. */
  public final Map<String, String> unshownConditions = new TreeMap<>();

  /** A difference in these is only mentioned. */
  public final Map<String, String> descriptions = new TreeMap<>();

  /** The figures that can regress, by name. The first is the run's total. */
  public final Map<String, Total> totals = new LinkedHashMap<>();

  public final List<Tally.Entry> spans = new ArrayList<>();
  public final Map<String, Gradient> gradients = new HashMap<>();

  /** What a comparison of this format takes on trust. */
  public final List<String> assumptions = new ArrayList<>();

  /** Formats of one family measure the same thing in the same way. */
  public String family;

  public String id;

  /** The unit of the spans. */
  public Unit unit = Unit.NS;

  /** Whether a span that is not listed never ran. */
  public boolean listsEverySpan = true;

  public @Nullable Long peakBytes;

  /** One figure for the whole run. */
  public record Total(long value, Unit unit) {}

  /** The state of one parameter's gradient. */
  public record Gradient(String state, @Nullable Double norm) {}

  Run(String family, String id) {
    this.family = family;
    this.id = id;
  }

  public void total(String name, long value, Unit of) {
    totals.put(name, new Total(value, of));
  }
}
