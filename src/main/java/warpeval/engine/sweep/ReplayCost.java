package warpeval.engine.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import warpeval.protocol.measured.Phase;
import warpeval.protocol.measured.Regime;
import warpeval.protocol.routes.Route;

/**
 * Holds the time of today's replayed call, times the calls that it stands for, against their part
 * of the run. Load on the host can slow any one figure, so a replay must be far from all of them.
 *
 * @param calls how many the seam has in a run
 * @param seconds what they took in the census
 */
record ReplayCost(long calls, double seconds) {
  private static final double FACTOR = 4;

  /** In a run, a tiny call also pays for its timer and for data that has left the CPU's caches. */
  private static final double SLACK_SECONDS = 50e-6;

  /** Why the replayed calls do not stand for the application's, if they do not. */
  Optional<String> objection(List<JsonNode> records) {
    List<JsonNode> today =
        records.stream()
            .filter(each -> Regime.routeOf(each.path("case").asText()).equals(Route.TODAY))
            .toList();
    double inSweep =
        today.stream()
            .map(each -> each.at("/timing/phases_s/" + Phase.IN_SEAM.key()))
            .filter(JsonNode::isNumber)
            .mapToDouble(JsonNode::asDouble)
            .findFirst()
            .orElse(seconds);
    return today.stream()
        .filter(each -> each.has("in_the_run") && each.has("timing"))
        .flatMap(each -> objection(each, inSweep).stream())
        .findFirst()
        .map("a replayed call takes far %s time than the application's calls did"::formatted);
  }

  private Optional<String> objection(JsonNode record, double inSweep) {
    JsonNode size = record.path("in_the_run");
    double ofOneCall =
        size.path("time_share").asDouble() / (size.path("call_share").asDouble() * (double) calls);
    DoubleSummaryStatistics inRuns =
        DoubleStream.of(seconds * ofOneCall, inSweep * ofOneCall, size.path("seconds").asDouble())
            .summaryStatistics();
    if (record.at("/timing/min_s").asDouble() > FACTOR * inRuns.getMax() + SLACK_SECONDS) {
      return Optional.of("more");
    }
    // An only call may have been mostly compiling, which a warm one is rightly spared.
    return size.path("steady").asBoolean()
            && FACTOR * record.at("/timing/max_s").asDouble() + SLACK_SECONDS < inRuns.getMin()
        ? Optional.of("less")
        : Optional.empty();
  }
}
