package warpeval.evidence.pypto;

import warpeval.evidence.input.Fields;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.JsonStream;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.packet.Run;
import warpeval.evidence.packet.Unit;

/** The memory trace of PyPTO's scheduler. A compiler writes it from a model, and no device runs. */
public final class PyPtoImporter implements Importer {
  private static final String VERSION = "2.5";

  @Override
  public String format() {
    return "pypto";
  }

  @Override
  public String title() {
    return "PyPTO memory trace";
  }

  @Override
  public boolean recognises(Input input) {
    return input.outline().hasAny("timeline")
        || (input.outline().hasAny("metadata") && input.opening().contains("totalCycles"));
  }

  @Override
  public void read(Input input, Draft draft) {
    var schedule = new Schedule(input, draft.health);
    JsonStream.walk(
        input,
        json -> {
          json.eachMember(
              key -> {
                switch (key) {
                  case "version" -> draft.provenance.put(key, json.text());
                  case "metadata" -> metadata(json.record(), draft);
                  case "timeline" -> json.eachElement(() -> schedule.add(json.record()));
                  default -> {}
                }
              });
          json.requireEnd();
        });
    draft.simulated();
    draft.health.warningIf(
        !VERSION.equals(draft.provenance.get("version")),
        "unknown_version",
        "The file does not say that it is of version %s, by whose rules it was read.",
        VERSION);
    Run.Total total = draft.run.totals.get(PoolPacket.TOTAL);
    new PoolPacket(schedule, draft).describe(total == null ? null : total.value());
  }

  private static void metadata(Fields metadata, Draft draft) {
    if (metadata.has("totalCycles")) {
      draft.run.total(PoolPacket.TOTAL, metadata.amount("totalCycles"), Unit.CYCLES);
    }
    draft.provenance.put("chip", metadata.text("chipArch"));
    draft.provenance.put("schedule_result", metadata.text("scheduleResult"));
    draft.run.conditions.put("chip", metadata.text("chipArch"));
    if (metadata.word("scheduleResult").equals("failed")) {
      draft.partial("scheduling failed, so the timeline stops early");
    }
  }
}
