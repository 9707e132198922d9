package warpeval.evidence.nsight;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Plane;
import warpeval.evidence.packet.Tally;
import warpeval.evidence.packet.Unit;

/** What the reports of {@code nsys stats} show. */
public record NsightPacket(NsightStats stats, Draft draft) {
  /** The facts and gaps, which can also be joined to another trace's. */
  public void addRows() {
    stats.tables.forEach(
        (report, table) -> {
          if (report == StatsReport.TRACE) {
            trace(table);
          } else {
            summary(report.subject, table.rows, report.unit(), report.key);
          }
        });
    if (!stats.skipped.isEmpty()) {
      draft.gap("Nsight had no data for " + few(stats.skipped) + ". That is not a zero.");
    }
    Set<String> unread = new TreeSet<>(stats.announced);
    unread.removeAll(stats.skipped);
    unread.removeIf(
        name -> StatsReport.mentionedIn(name).filter(stats.tables::containsKey).isPresent());
    if (!unread.isEmpty()) {
      draft.gap("These Nsight reports were not read: " + few(unread) + ".");
    }
    gapIf(
        StatsReport.KERNELS,
        "Kernel sums count overlapping streams twice. Only cuda_gpu_trace gives busy time.");
    gapIf(StatsReport.NVTX, "NVTX ranges nest, so their times do not add up.");
    gapIf(StatsReport.API, "API time is host time, and includes waiting for the device.");
    gapIf(StatsReport.MEMORY_SIZE, "Sizes are rounded, so 0 bytes means too small to print.");
  }

  /** A packet of these reports alone. */
  public void describe() {
    addRows();
    draft.provenance.put("reports", reports());
    draft.plane(
        Plane.HOST_TIME,
        has(StatsReport.API) || has(StatsReport.NVTX) || has(StatsReport.OS)
            ? Capability.partial("only API calls and named ranges, with no wall time")
            : Capability.unavailable("no report of API calls or ranges"));
    draft.plane(
        Plane.DEVICE_TIME,
        has(StatsReport.TRACE)
            ? Capability.complete("every kernel and copy, with its start")
            : has(StatsReport.KERNELS) || has(StatsReport.MEMORY_TIME)
                ? Capability.partial("sums by name, with no timeline")
                : Capability.unavailable("no report of kernels or copies"));
    stats.titles.forEach(draft.costs::callsItself);
    draft.costs.unfit("Nsight's reports do not give the time of the whole run");
    Optional.ofNullable(stats.tables.get(StatsReport.NVTX)).stream()
        .flatMap(table -> table.rows.stream())
        .forEach(range -> draft.costs.addNamed(range.name(), range.total()));
    stats.kernels().forEach(kernel -> draft.costs.addNamed(kernel.name(), kernel.total()));

    draft.run.conditions.put("reports", reports());
    draft.run.assumptions.add("Nsight's reports do not record their inputs.");
    stats.tables.forEach(
        (report, table) -> {
          List<Tally.Entry> rows = new ArrayList<>(table.rows);
          rows.addAll(table.kernels.entries());
          rows.addAll(table.copies.entries());
          // Ranges nest and system calls mostly wait, so their sums measure no work.
          if (report != StatsReport.NVTX && report != StatsReport.OS) {
            draft.run.total(report.key, Tally.sum(rows, Tally.Entry::total), report.unit());
          }
          if (report.unit() == Unit.NS) {
            rows.stream()
                .map(
                    row ->
                        new Tally.Entry(
                            row.name() + " [" + report.key + "]", row.count(), row.total()))
                .forEach(draft.run.spans::add);
          }
        });
  }

  private void summary(String subject, Collection<Tally.Entry> rows, Unit unit, String source) {
    String measure = unit == Unit.NS ? "time" : "bytes";
    draft.coverage.merge(source + "_rows", (long) rows.size(), Long::sum);
    if (!subject.equals(StatsReport.NVTX.subject)) {
      draft.fact(
          "total_" + subject + "_" + measure,
          "all rows",
          Tally.sum(rows, Tally.Entry::total),
          unit,
          source);
    }
    draft.fact(subject + "_rows", "all", rows.size(), Unit.COUNT, source);
    draft.fact(
        subject + "_names",
        "distinct",
        rows.stream().map(Tally.Entry::name).distinct().count(),
        Unit.COUNT,
        source);
    draft.fact(
        "total_" + subject + "_calls",
        "all rows",
        Tally.sum(rows, Tally.Entry::count),
        Unit.COUNT,
        source);
    draft.top(subject + "_" + measure, measure + " in " + source, rows, unit, source);
    Tally.top(rows)
        .forEach(
            top -> draft.fact(subject + "_calls", top.name(), top.count(), Unit.COUNT, source));
  }

  private void trace(StatsTable table) {
    String source = StatsReport.TRACE.key;
    if (!table.kernels.entries().isEmpty() && !has(StatsReport.KERNELS)) {
      summary(StatsReport.KERNELS.subject, table.kernels.entries(), Unit.NS, source);
    }
    if (!table.copies.entries().isEmpty() && !has(StatsReport.MEMORY_TIME)) {
      summary(StatsReport.MEMORY_TIME.subject, table.copies.entries(), Unit.NS, source);
    }
    if (table.copiedBytes != null
        && !table.copies.entries().isEmpty()
        && !has(StatsReport.MEMORY_SIZE)) {
      draft.fact("total_memory_operation_bytes", "all rows", table.copiedBytes, Unit.BYTES, source);
    }
    List<Tally.Entry> busy =
        table.busy.entrySet().stream()
            .map(device -> new Tally.Entry(device.getKey(), 0, device.getValue().union()))
            .toList();
    draft.top("device_busy_time", "busy time", busy, Unit.NS, source);
  }

  private void gapIf(StatsReport report, String sentence) {
    if (has(report)) {
      draft.gap(sentence);
    }
  }

  private boolean has(StatsReport report) {
    return stats.tables.containsKey(report);
  }

  private String reports() {
    return stats.isEmpty()
        ? "none"
        : stats.tables.keySet().stream().map(report -> report.key).collect(joining(", "));
  }

  private static String few(Set<String> names) {
    return names.stream().limit(20).collect(joining(", ")) + (names.size() > 20 ? " and more" : "");
  }
}
