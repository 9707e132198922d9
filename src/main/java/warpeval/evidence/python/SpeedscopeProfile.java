package warpeval.evidence.python;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import warpeval.evidence.input.Fields;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.input.LongRows;
import warpeval.evidence.packet.Health;
import warpeval.evidence.packet.Unit;

/** One profile of a speedscope file, which is one thread for py-spy. */
final class SpeedscopeProfile {
  private static final Map<String, Double> NANOSECONDS =
      Map.of("nanoseconds", 1.0, "microseconds", 1e3, "milliseconds", 1e6, "seconds", 1e9);

  private final Input input;
  private final Health health;

  /** Runs of equal weights: the bits of the weight, and how many samples have it. */
  private final LongRows weights;

  private String name = "";
  private String unit = "none";
  private long weightCount;
  private long samples;
  private int run;
  private long usedOfRun;
  private double total;

  SpeedscopeProfile(Input input, Health health) {
    this.input = input;
    this.health = health;
    input.keep(400);
    weights = new LongRows(input, 2);
  }

  String name() {
    return name;
  }

  Unit unit() {
    return NANOSECONDS.containsKey(unit) ? Unit.NS : unit.equals("bytes") ? Unit.BYTES : Unit.COUNT;
  }

  double total() {
    return total;
  }

  long samples() {
    return samples;
  }

  boolean hasEqualWeights() {
    return weights.size() == 1;
  }

  void readHead(JsonStream json) throws IOException {
    json.eachMember(
        key -> {
          switch (key) {
            case "name" -> name = input.keep(json.text());
            case "unit" -> unit = input.keep(json.text().strip().toLowerCase(Locale.ROOT));
            case "weights" -> json.eachElement(() -> addWeight(json.number()));
            default -> {}
          }
        });
  }

  void readStacks(JsonStream json, List<Stacks.Weights> frames, Stacks stacks) throws IOException {
    json.eachMember(
        key -> {
          if (key.equals("samples")) {
            json.eachElement(() -> readSample(json, frames, stacks));
          } else if (key.equals("events")) {
            readEvents(json, frames);
          }
        });
    health.errorIf(
        samples != weightCount && !input.isCutOff(),
        "weight_count",
        "The profile %s has %s samples and %s weights.",
        name,
        samples,
        weightCount);
  }

  private void addWeight(double weight) {
    health.errorIf(weight < 0, "negative_weight", "A sample has a weight below zero.");
    long bits = Double.doubleToLongBits(Math.max(0, weight));
    int last = weights.size() - 1;
    if (last >= 0 && weights.get(last, 0) == bits) {
      weights.set(last, 1, weights.get(last, 1) + 1);
    } else {
      weights.add(bits, 1);
    }
    weightCount++;
  }

  private void readSample(JsonStream json, List<Stacks.Weights> frames, Stacks stacks)
      throws IOException {
    Set<Stacks.Weights> callers = new LinkedHashSet<>();
    Stacks.Weights[] last = new Stacks.Weights[1];
    json.eachElement(
        () -> {
          last[0] = frame(frames, json.number());
          callers.add(last[0]);
        });
    if (samples++ < weightCount) {
      if (usedOfRun++ == weights.get(run, 1)) {
        run++;
        usedOfRun = 1;
      }
      double weight = scaled(Double.longBitsToDouble(weights.get(run, 0)));
      List<Stacks.Weights> stack = new ArrayList<>(callers);
      Optional.ofNullable(last[0]).ifPresent(stack::add);
      stacks.add(stack, weight);
      total += weight;
    }
  }

  /** A function's inclusive time runs from its outermost opening to the matching close. */
  private void readEvents(JsonStream json, List<Stacks.Weights> frames) throws IOException {
    record Open(double index, Stacks.Weights frame, double at, boolean outermost) {}
    Deque<Open> stack = new ArrayDeque<>();
    Set<Stacks.Weights> open = new HashSet<>();
    double[] clock = {Double.NEGATIVE_INFINITY, 0};
    json.eachElement(
        () -> {
          Fields event = json.record();
          double at = scaled(event.at("at").node().asDouble(Double.NaN));
          double index = (double) event.amount("frame");
          if (!(at >= clock[0]) || Double.isInfinite(at)) {
            health.error("event_order", "An event has no time, or precedes the one before it.");
            return;
          }
          if (!stack.isEmpty()) {
            stack.peek().frame.own += at - clock[0];
            total += at - clock[0];
          }
          clock[0] = at;
          if (event.oneOf("type", "o", "c").equals("o")) {
            Stacks.Weights frame = frame(frames, index);
            stack.push(new Open(index, frame, at, open.add(frame)));
            if (stack.size() > clock[1]) {
              clock[1] = stack.size();
              input.keep(100);
            }
          } else if (stack.isEmpty() || stack.peek().index != index) {
            health.error("unpaired_close", "A frame is closed that is not the innermost open one.");
          } else {
            Open closed = stack.pop();
            if (closed.outermost) {
              open.remove(closed.frame);
              closed.frame.inclusive += at - closed.at;
            }
          }
        });
    health.errorIf(!stack.isEmpty(), "open_frame", "The profile %s leaves frames open.", name);
  }

  private Stacks.Weights frame(List<Stacks.Weights> frames, double index) {
    if (index >= 0 && index < frames.size()) {
      return frames.get((int) index);
    }
    health.errorIf(!input.isCutOff(), "unknown_frame", "A stack names a frame that is not listed.");
    return new Stacks.Weights();
  }

  private double scaled(double weight) {
    return weight * NANOSECONDS.getOrDefault(unit, 1.0);
  }
}
