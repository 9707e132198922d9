package warpeval.evidence.python;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import warpeval.evidence.input.Fields;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Plane;
import warpeval.evidence.packet.Unit;

/** speedscope's JSON, sampled or evented, as {@code py-spy record -f speedscope} writes it. */
public final class SpeedscopeImporter implements Importer {
  @Override
  public String format() {
    return "speedscope";
  }

  @Override
  public String title() {
    return "speedscope JSON (py-spy)";
  }

  @Override
  public boolean recognises(Input input) {
    return input.outline().hasAny("profiles", "shared")
        || (input.outline().hasAny("$schema") && input.opening().contains("speedscope"));
  }

  /** Frames and weights may follow the samples, so the file is read twice. */
  @Override
  public void read(Input input, Draft draft) {
    var stacks = new Stacks(input);
    List<Stacks.Weights> frames = new ArrayList<>();
    List<SpeedscopeProfile> profiles = new ArrayList<>();
    JsonStream.walk(
        input,
        json -> {
          json.eachMember(
              key -> {
                switch (key) {
                  case "exporter" -> draft.provenance.put(key, json.text());
                  case "name" -> draft.costs.callsItself(json.text());
                  case "shared" -> readFrames(json, input, stacks, frames);
                  case "profiles" ->
                      json.eachElement(
                          () -> {
                            var profile = new SpeedscopeProfile(input, draft.health);
                            profiles.add(profile);
                            profile.readHead(json);
                          });
                  default -> {}
                }
              });
          json.requireEnd();
        });
    Iterator<SpeedscopeProfile> next = profiles.iterator();
    JsonStream.walk(
        input,
        json ->
            json.eachMember(
                key -> {
                  if (key.equals("profiles")) {
                    json.eachElement(
                        () -> {
                          SpeedscopeProfile profile = next.next();
                          profile.readStacks(json, frames, stacks);
                          if (profile.total() > 0) {
                            stacks.endThread(
                                (stacks.threads().size() + 1) + ": " + profile.name(),
                                profile.total());
                          }
                        });
                  }
                }));
    describe(profiles.stream().filter(each -> each.total() > 0).toList(), stacks, input, draft);
  }

  private static void readFrames(
      JsonStream json, Input input, Stacks stacks, List<Stacks.Weights> frames) throws IOException {
    json.eachMember(
        key -> {
          if (key.equals("frames")) {
            json.eachElement(
                () -> {
                  Fields frame = json.record();
                  input.keep(16);
                  // With --subprocesses, py-spy makes a frame of each command line.
                  String name =
                      frame.text("name").strip().replaceFirst("(?s)^(process \\d+):.*", "$1");
                  frames.add(stacks.of(new FunctionName(frame.text("file").strip(), 0, name)));
                });
          }
        });
  }

  private static void describe(
      List<SpeedscopeProfile> profiles, Stacks stacks, Input input, Draft draft) {
    if (profiles.isEmpty()) {
      draft.plane(Plane.HOST_TIME, Capability.unavailable("the file holds no weighted stack"));
      return;
    }
    Unit unit = profiles.get(0).unit();
    if (profiles.stream().anyMatch(profile -> profile.unit() != unit)) {
      throw input.error("mixes profiles of time, bytes or counts. Export one kind at a time.");
    }
    profiles.forEach(profile -> draft.costs.callsItself(profile.name()));
    SpeedscopeProfile longest =
        Collections.max(profiles, Comparator.comparingDouble(SpeedscopeProfile::total));
    long samples = profiles.stream().mapToLong(SpeedscopeProfile::samples).sum();
    stacks.describe(draft, unit, longest.total(), "speedscope");
    draft.fact("profiles", "with weight", profiles.size(), Unit.COUNT, "speedscope");
    if (samples > 0) {
      draft.fact("samples", "all threads", samples, Unit.COUNT, "speedscope");
      draft.gap("Figures are estimates from samples, which can miss short calls.");
    }
    draft.costs.sampled(longest.hasEqualWeights() ? longest.samples() : 0, unit == Unit.NS);
    if (unit == Unit.BYTES) {
      draft.costs.unfit("it weighs stacks in bytes, and gives neither times nor peaks");
      draft.plane(Plane.LOGICAL_STORAGE, Capability.partial("bytes by stack, with no lifetimes"));
    }
    draft.plane(
        Plane.HOST_TIME,
        switch (unit) {
          case NS -> Capability.complete("every stack has its time");
          case BYTES -> Capability.unavailable("the weights are bytes");
          default -> Capability.partial("the weights have no unit, so only shares are known");
        });
  }
}
