package warpeval.evidence.python;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Plane;

/** The file that {@code python -m cProfile -o} writes. */
public final class CProfileImporter implements Importer {
  /** A dict, then the tuple of three that is its first key. */
  private static final Pattern START = Pattern.compile("[{\u00FB]([)\u00A9(\u00A8]\u0003|0\\z)");

  @Override
  public String format() {
    return "cprofile";
  }

  @Override
  public String title() {
    return "cProfile .prof";
  }

  @Override
  public boolean recognises(Input input) {
    return START.matcher(input.magic()).lookingAt();
  }

  @Override
  public void read(Input input, Draft draft) {
    var table = new CallTable(input);
    try (InputStream in = input.bytes()) {
      var marshal = new Marshal(input, in);
      marshal.eachEntry(
          (key, value) -> {
            if (!(key instanceof List<?> place && place.size() == 3)
                || !(place.get(0) instanceof String file)
                || !(place.get(1) instanceof Long line)
                || !(place.get(2) instanceof String name)
                || !(value instanceof List<?> row && row.size() == 5)
                || !row.subList(0, 4).stream().allMatch(Number.class::isInstance)) {
              throw marshal.damaged();
            }
            double[] figures =
                row.stream().limit(4).mapToDouble(each -> ((Number) each).doubleValue()).toArray();
            draft.health.errorIf(
                !Arrays.stream(figures).allMatch(figure -> figure >= -1e-6),
                "negative_time",
                "%s has a time or a count below zero, so the profiler's clock was not sound.",
                name);
            table.add(
                file.equals("~")
                    ? new FunctionName("", 0, name.replaceFirst("^<(.*)>$", "{$1}"))
                    : new FunctionName(file, line.intValue(), name),
                new CallTable.Row(
                    Numbers.round(figures[1]),
                    Numbers.round(figures[0]),
                    Math.max(0, Numbers.round(figures[2] * 1e9)),
                    Math.max(0, Numbers.round(figures[3] * 1e9))));
          });
    } catch (EOFException stoppedShort) {
      input.markCutOff();
    } catch (IOException e) {
      throw input.unreadable(e);
    }
    if (table.sum().calls() == 0) {
      draft.plane(Plane.HOST_TIME, Capability.unavailable("the file lists no call"));
    } else {
      table.describe(draft, table.sum(), "cProfile");
    }
  }
}
