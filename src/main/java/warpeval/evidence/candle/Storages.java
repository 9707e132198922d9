package warpeval.evidence.candle;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.candle.Trace.Memory;
import warpeval.evidence.packet.Health;

/** The lifetimes that the memory records give when replayed. */
final class Storages {
  final List<Storage> all = new ArrayList<>();

  /** One allocation, with the tensors that are views of it. */
  static final class Storage {
    final Memory first;
    final Set<String> tensors = new HashSet<>();
    @Nullable Long freedAt;

    Storage(Memory first) {
      this.first = first;
    }
  }

  private record Change(long at, long bytes, String device) {}

  Storages(Trace trace, Health health) {
    Map<List<String>, Storage> live = new HashMap<>();
    for (Memory record :
        trace.memory.stream().sorted(Comparator.comparingLong(Memory::at)).toList()) {
      List<String> key = List.of(record.device(), record.storage());
      Storage storage = record.allocates() ? live.get(key) : live.remove(key);
      health.errorIf(
          storage != null && !trace.meta.isOld() && storage.first.bytes() != record.bytes(),
          "allocation_size_mismatch",
          "The storage %s is given two sizes.",
          record.storage());
      if (record.allocates()) {
        if (storage == null) {
          storage = new Storage(record);
          live.put(key, storage);
          all.add(storage);
        }
        health.errorIf(
            !storage.tensors.add(record.tensor()),
            "duplicate_allocation",
            "%s is allocated while it is live.",
            record.tensor());
      } else if (storage != null) {
        storage.freedAt = record.at();
      } else {
        health.error("unpaired_free", "%s is freed while it is not live.", record.storage());
      }
    }
    health.warningIf(
        !live.isEmpty(),
        "retained_allocations",
        "Allocations still live at the end: %s.",
        live.size());
  }

  /** The highest sum over all devices, taken after all the records of a moment. */
  long logicalPeak() {
    Map<Long, Long> byMoment = new TreeMap<>();
    changes().forEach(change -> byMoment.merge(change.at, change.bytes, Math::addExact));
    long live = 0;
    long peak = 0;
    for (long change : byMoment.values()) {
      live = Math.addExact(live, change);
      peak = Math.max(peak, live);
    }
    return peak;
  }

  /** The highest total on any one device, with a moment's allocations before its frees. */
  @Nullable Long devicePeak() {
    Map<String, Long> live = new HashMap<>();
    Long peak = null;
    for (Change change :
        changes()
            .sorted(Comparator.comparingLong(Change::at).thenComparing(each -> each.bytes < 0))
            .toList()) {
      peak =
          Math.max(
              requireNonNullElse(peak, 0L),
              live.merge(change.device, change.bytes, Math::addExact));
    }
    return peak;
  }

  private Stream<Change> changes() {
    return all.stream()
        .flatMap(
            storage -> {
              Memory first = storage.first;
              return Stream.concat(
                  Stream.of(new Change(first.at(), first.bytes(), first.device())),
                  Stream.ofNullable(storage.freedAt)
                      .map(at -> new Change(at, -first.bytes(), first.device())));
            });
  }
}
