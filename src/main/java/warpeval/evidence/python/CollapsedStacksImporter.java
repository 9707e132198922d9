package warpeval.evidence.python;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.input.Lines;
import warpeval.evidence.input.Numbers;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Plane;
import warpeval.evidence.packet.Unit;

/** Lines of {@code frame;frame;frame COUNT}, as {@code py-spy record -f raw} writes them. */
public final class CollapsedStacksImporter implements Importer {
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}|\\d{1,3}([.,]\\d{3}){1,5}");
  private static final Pattern OWNER = Pattern.compile("process \\d+:|thread \\(");
  private static final String UNNAMED_WORKERS = "unnamed worker threads";

  @Override
  public String format() {
    return "collapsed";
  }

  @Override
  public String title() {
    return "collapsed stacks (py-spy raw)";
  }

  @Override
  public boolean recognises(Input input) {
    List<String> lines =
        input
            .opening()
            .lines()
            .map(String::strip)
            .filter(line -> !isSkipped(line))
            .limit(20)
            .toList();
    List<String> stacks = lines.stream().filter(line -> countAt(line) >= 0).toList();
    return !stacks.isEmpty()
        && stacks.size() >= lines.size() - 2
        && stacks.stream().anyMatch(line -> line.contains(";") || line.contains(") "));
  }

  @Override
  public void read(Input input, Draft draft) {
    var stacks = new Stacks(input);
    Lines.each(
        input,
        (text, lines) -> {
          String line = text.strip();
          if (!isSkipped(line) && countAt(line) >= 0) {
            add(stacks, line);
          } else if (stacks.threads().isEmpty() || isSkipped(line)) {
            draft.costs.callsItself(InputLimits.name(line));
          } else {
            lines.reject("the line does not end with a count of samples. Remove or repair it.");
          }
        });
    Map<String, Double> threads = stacks.threads();
    double wall =
        threads.entrySet().stream()
            .filter(thread -> !thread.getKey().endsWith(UNNAMED_WORKERS))
            .mapToDouble(Map.Entry::getValue)
            .max()
            .orElse(0);
    stacks.describe(draft, Unit.COUNT, wall, "collapsed stacks");
    draft.costs.sampled(Numbers.round(wall), false);
    draft.plane(
        Plane.HOST_TIME,
        Capability.partial(
            "the sampling rate is not stored, so shares are known and times are not"));
    draft.run.assumptions.add(
        "Both runs are taken to have one sampling rate, which is not stored.");
  }

  private static void add(Stacks stacks, String line) {
    int at = countAt(line);
    double count = Double.parseDouble(line.substring(at).replaceAll("[.,]", ""));
    List<Stacks.Weights> frames = new ArrayList<>();
    List<String> owner = new ArrayList<>();
    boolean inCommand = false;
    for (String part : line.substring(0, at).split(";", -1)) {
      String frame = InputLimits.name(part.strip());
      if (inCommand || (frames.isEmpty() && OWNER.matcher(frame).lookingAt())) {
        // A process is followed by its command line, which may hold secrets and semicolons.
        if (!inCommand) {
          owner.add(frame.startsWith("process") ? frame.substring(0, frame.indexOf(':')) : frame);
        }
        inCommand = (inCommand || frame.matches("(?s)process \\d+:\".*")) && !frame.endsWith("\"");
      } else if (!frame.isEmpty()) {
        boolean named = !owner.isEmpty() && owner.get(owner.size() - 1).startsWith("thread");
        if (frames.isEmpty() && !named && frame.matches("_bootstrap \\(.*threading\\.py.*")) {
          owner.add(UNNAMED_WORKERS);
        }
        frames.add(stacks.of(FunctionName.ofFrame(frame)));
      }
    }
    stacks.add(frames, count);
    stacks.addToThread(
        owner.isEmpty() ? "main" : InputLimits.name(String.join(", ", owner)), count);
  }

  private static boolean isSkipped(String line) {
    return line.isEmpty() || line.startsWith("#");
  }

  /** Where the count starts, or -1. py-spy writes a bare count for samples with no Python frame. */
  private static int countAt(String line) {
    int at = Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t')) + 1;
    return COUNT.matcher(line.substring(at)).matches() ? at : -1;
  }
}
