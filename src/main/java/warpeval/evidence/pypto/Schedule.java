package warpeval.evidence.pypto;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import warpeval.evidence.input.Fields;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.evidence.packet.Health;

/** Replays the scheduler's events in the order written. */
final class Schedule {
  final Map<String, Pool> pools = new TreeMap<>();
  final Map<String, Long> counts = new TreeMap<>();

  private final Input input;
  private final Health health;
  private final Map<Long, Pool.Buffer> live = new HashMap<>();
  private long lastCycle;

  Schedule(Input input, Health health) {
    this.input = input;
    this.health = health;
  }

  long lastCycle() {
    return lastCycle;
  }

  void add(Fields event) {
    String type = event.required("eventType").strip().toLowerCase(Locale.ROOT);
    long cycle = Math.max(0, event.integer("clock"));
    lastCycle = Math.max(lastCycle, cycle);
    switch (type) {
      case "alloc_exec" -> allocate(event, cycle);
      case "op_retire" -> event.list("freedMemIds").forEach(id -> free(id.integer(), cycle));
      case "spill" -> spill(event, cycle);
      case "buffer_rearrange" -> {
        Pool pool = pool(event);
        pool.rearrangements++;
        event.list("changes").forEach(change -> pool.reach(change.amountOrZero("newEnd")));
      }
      case "alloc_fail" -> fail(event);
      case "init_ddr_buffer", "op_launch" -> {}
      default -> {
        health.warning("unknown_event", "Events of an unknown type were left out.");
        type = "unknown";
      }
    }
    counts.merge(type, 1L, Long::sum);
  }

  /** Ends what is still live, and returns how many that was. */
  int finish(long totalCycles) {
    for (Pool.Buffer buffer : live.values()) {
      buffer.leftOpen = true;
      buffer.close(totalCycles);
    }
    return live.size();
  }

  private void allocate(Fields event, long cycle) {
    Pool pool = pool(event);
    long id = event.integer("memId");
    long size = event.has("size") ? event.amount("size") : extent(event);
    pool.reach(event.amountOrZero("addrEnd"));
    input.keep(200);
    Pool.Buffer earlier = live.put(id, pool.allocate(id, size, cycle));
    if (earlier != null) {
      earlier.close(cycle);
      health.error("duplicate_allocation", "Buffer %s is allocated while it is live.", id);
    }
  }

  private void free(long id, long cycle) {
    Pool.Buffer buffer = live.remove(id);
    health.warningIf(
        buffer == null, "unpaired_free", "Buffer %s is freed while it is not live.", id);
    if (buffer != null) {
      health.errorIf(
          cycle < buffer.start,
          "free_before_allocation",
          "Buffer %s is freed before it is allocated.",
          id);
      buffer.close(cycle);
    }
  }

  /** The scheduler frees a spilled buffer at once, and not when its copy ends. */
  private void spill(Fields event, long cycle) {
    Pool pool = pool(event);
    free(event.integer("memId"), cycle);
    pool.spills++;
    pool.evictedBytes = Math.addExact(pool.evictedBytes, extent(event));
    if (event.integer("spillCopyoutOpMagic") != -1) {
      pool.writtenBytes = Math.addExact(pool.writtenBytes, event.amount("spillCopyoutSize"));
      pool.copyCycles =
          Math.addExact(
              pool.copyCycles, Math.max(0, event.amount("endClock") - event.amount("beginClock")));
    }
  }

  private void fail(Fields event) {
    Pool pool = pool(event);
    Fields snapshot = event.at("bufferSnapshot");
    long request = event.amount("requestSize");
    List<Long> free =
        snapshot.list("freeIntervals").stream().map(each -> each.amount("size")).toList();
    pool.failures++;
    if (free.stream().reduce(0L, Math::addExact) >= request
        && free.stream().allMatch(size -> size < request)) {
      pool.fragmentedFailures++;
    }
    if (snapshot.has("capacity")) {
      pool.capacity = snapshot.amount("capacity");
    }
  }

  private long extent(Fields event) {
    long size = event.amount("addrEnd") - event.amount("addrStart");
    health.errorIf(size < 0, "reversed_range", "A buffer ends before it starts.");
    return Math.max(0, size);
  }

  private Pool pool(Fields event) {
    String name =
        event.oneOf("coreType", "aic", "aiv", "unknown")
            + " "
            + event.integer("coreIdx")
            + " "
            + event.required("memType").strip();
    return pools.computeIfAbsent(
        InputLimits.brief(name).toUpperCase(Locale.ROOT),
        key -> {
          input.keep(4000);
          return new Pool(key);
        });
  }
}
