package warpeval.evidence.candle;

import java.util.Optional;
import warpeval.evidence.input.Input;
import warpeval.evidence.nsight.NsightPacket;
import warpeval.evidence.nsight.NsightStats;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Plane;

/** A candle-graph trace, of schema /6, /9 or /10. */
public final class CandleImporter implements Importer {
  @Override
  public String format() {
    return "candle-graph";
  }

  @Override
  public String title() {
    return "candle-graph trace (/6, /9, /10)";
  }

  @Override
  public boolean recognises(Input input) {
    return input.outline().hasAny("kind", "schema")
        && (input.opening().contains("candle-graph") || input.opening().contains("\"span_start\""))
        && !input.outline().hasAny("findings", "stages");
  }

  @Override
  public void read(Input input, Draft draft) {
    read(input, draft, new NsightStats());
  }

  /** With the Nsight rows of the same run. */
  public void read(Input input, Draft draft, NsightStats gpu) {
    Optional<Trace> read = TraceReader.read(input);
    if (read.isEmpty()) {
      draft.health.error("meta_missing", "The trace ends within its meta record.");
      return;
    }
    Trace trace = read.get();
    if (!trace.meta.isOld() && trace.terminal == null) {
      input.markCutOff();
    }
    trace.meta.check(draft.health);
    trace.meta.describe(draft);
    var tree = new SpanTree(trace);
    var storages = new Storages(trace, draft.health);
    var structure = new StructureChecks(trace, tree, draft.health);
    structure.run();
    structure.count(draft.coverage);
    if (!trace.meta.isOld()) {
      new GradientChecks(trace, draft.health).run();
    }
    new CandlePacket(trace, tree, storages, input, draft).describe();
    draft.details.put("gpu_status", gpu.isEmpty() ? "unavailable" : "available");
    if (gpu.isEmpty()) {
      draft.gap("No Nsight rows were given with the trace, so GPU kernels are unknown.");
    } else if (!trace.failed()) {
      new NsightPacket(gpu, draft).addRows();
      draft.gap("Nothing in the files proves that the Nsight rows are of this run.");
      if (trace.intervals.isEmpty()
          && !gpu.kernels().isEmpty()
          && !trace.meta.declaresComplete("device_timing")) {
        draft.plane(
            Plane.DEVICE_TIME, Capability.partial("Nsight's kernels, which are not tied to spans"));
      }
    }
  }
}
