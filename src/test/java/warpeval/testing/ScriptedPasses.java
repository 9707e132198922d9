package warpeval.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.measure.python.WorkloadRun;
import warpeval.measure.python.WorkloadRun.Doing;
import warpeval.measure.python.WorkloadRun.Frame;
import warpeval.measure.python.WorkloadRun.Stack;
import warpeval.measure.python.WorkloadRun.Tally;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Seam;

/** What the supervisor would have seen of a script's program. */
record ScriptedPasses(Script script) {
  WorkloadRun.Reply reply(JsonNode request, Map<String, String> variables) {
    String mode = request.path("mode").asText();
    double seconds = script.secondsOfARun(variables);
    Map<String, Tally> tallies = new HashMap<>();
    for (JsonNode site : request.path("seams")) {
      String id = site.path("id").asText();
      Script.Stage stage = script.stages.get(id);
      if (stage != null) {
        double spent = stage.secondsOn(stage.route(variables));
        seconds -= mode.equals("floor") ? spent : 0;
        tallies.put(id, tally(stage.calls, mode.equals("floor") ? 0 : spent, stage.noFloor));
      } else if (!id.contains("::")) {
        tallies.put(id, tally(1, 0, null));
      }
    }
    boolean onWarp =
        script.stages.values().stream()
            .anyMatch(
                stage -> stage.route(variables) != null && Route.isWarp(stage.route(variables)));
    var process =
        new WorkloadRun.Observation(
            tallies, onWarp ? 1 : 0, onWarp ? List.of(Script.GPU.alias()) : List.of());
    List<Stack> stacks =
        mode.equals("sample") ? stacks(Path.of(request.path("root").asText())) : List.of();
    return new WorkloadRun.Reply(
        Math.max(seconds, 0.01),
        request.hasNonNull("window"),
        Script.PEAK_BYTES,
        List.of(process),
        stacks,
        0,
        null);
  }

  private static Tally tally(long calls, double seconds, String noFloor) {
    return new Tally(
        calls, 0, seconds, seconds, seconds, 1, 2, 0, false, 0, Map.of(), null, null, noFloor, null,
        null);
  }

  private List<Stack> stacks(Path root) {
    return Stream.concat(
            script.stages.values().stream()
                .map(stage -> stack(Doing.CODE, List.of(frame(root, stage.seam())), stage.seconds)),
            Stream.of(stack(Doing.SLEEPING, List.of(), script.secondsAsleep)))
        .toList();
  }

  private static Stack stack(Doing doing, List<Frame> frames, double seconds) {
    return new Stack(doing, frames, seconds, 0, 0, Script.PEAK_BYTES);
  }

  private static Frame frame(Path root, Seam seam) {
    long above =
        Disk.text(root.resolve(seam.path()))
            .lines()
            .takeWhile(line -> !line.startsWith("def " + seam.symbol() + "("))
            .count();
    return new Frame(seam.path(), seam.symbol(), (int) above + 1, true);
  }
}
