package warpeval.evidence.nsight;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import warpeval.evidence.input.Input;
import warpeval.evidence.packet.Tally;

/** The reports of one Nsight Systems run, from one file or several. */
public final class NsightStats {
  final Map<StatsReport, StatsTable> tables = new EnumMap<>(StatsReport.class);
  final Set<String> announced = new TreeSet<>();
  final Set<String> skipped = new TreeSet<>();
  final List<String> titles = new ArrayList<>();

  public static NsightStats read(Input input) {
    var stats = new NsightStats();
    StatsReader.read(input, stats);
    return stats;
  }

  /** Empty if two hold the same report, since they are then two runs. */
  public static Optional<NsightStats> join(List<NsightStats> parts) {
    var all = new NsightStats();
    for (NsightStats part : parts) {
      if (!Collections.disjoint(all.tables.keySet(), part.tables.keySet())) {
        return Optional.empty();
      }
      all.tables.putAll(part.tables);
      all.announced.addAll(part.announced);
      all.skipped.addAll(part.skipped);
      all.titles.addAll(part.titles);
    }
    return Optional.of(all);
  }

  void add(StatsReport report, StatsTable table, Input input) {
    if (table.rows.isEmpty() && table.busy.isEmpty()) {
      // nsys writes SKIPPED for a report with no data, and never a bare header.
      input.markCutOff();
    } else if (tables.putIfAbsent(report, table) != null || table.holdsSeveralRuns()) {
      throw input.error("holds " + report.key + " twice. Give each run its own file.");
    } else if (table.lacksRows()) {
      input.markCutOff();
    }
  }

  /** The kernels of the summary, or else of the trace report. */
  public Collection<Tally.Entry> kernels() {
    StatsTable summary = tables.get(StatsReport.KERNELS);
    StatsTable trace = tables.get(StatsReport.TRACE);
    return summary != null ? summary.rows : trace != null ? trace.kernels.entries() : List.of();
  }

  public boolean isEmpty() {
    return tables.isEmpty();
  }
}
