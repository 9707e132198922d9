package warpeval.engine.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import warpeval.engine.session.Host;
import warpeval.evidence.Evidence;
import warpeval.evidence.PacketSet;
import warpeval.evidence.compare.Comparison;
import warpeval.evidence.compare.ReportComparison;
import warpeval.evidence.compare.TraceComparison;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Imported;
import warpeval.evidence.packet.Packet;
import warpeval.io.UserError;
import warpeval.report.document.Pages;

/** Answers {@code evidence} and {@code compare}. It reads files, and needs no evaluation. */
public record EvidenceQueries(Host host) {
  /** {@code document} follows the schema {@code evidence} or {@code comparison}. */
  public record Answer(
      Object document, Supplier<String> page, boolean comparable, boolean regressed) {
    public String markdown() {
      return page.get();
    }
  }

  public Answer evidence(List<Path> files) {
    List<Imported> read =
        new Evidence(HeapBudget.ofHeap()).read(files.stream().distinct().toList(), this::name);
    List<Packet> packets = read.stream().map(Imported::packet).toList();
    return new Answer(
        packets.size() == 1 ? packets.get(0) : PacketSet.of(packets),
        () -> Pages.render(host.bundle(), read.stream().map(Imported::page).toList()),
        true,
        false);
  }

  /** A figure regressed if the candidate's is {@code ratio} times the baseline's, or more. */
  public Answer compare(Path baseline, Path candidate, double ratio) {
    if (!(ratio > 1) || Double.isInfinite(ratio)) {
      throw new UserError("The ratio of a regression must be above 1, such as 1.2.");
    }
    Comparison comparison = comparison(baseline, candidate, ratio);
    return new Answer(
        comparison.document(),
        () -> Pages.render(host.bundle(), List.of(comparison.page())),
        comparison.comparable(),
        !comparison.regressions().isEmpty());
  }

  private Comparison comparison(Path baseline, Path candidate, double ratio) {
    if (Files.isDirectory(baseline) && Files.isDirectory(candidate)) {
      return ReportComparison.of(baseline, candidate, this::name, ratio);
    }
    if (Files.isDirectory(baseline) || Files.isDirectory(candidate)) {
      throw new UserError(
          name(Files.isDirectory(baseline) ? candidate : baseline)
              + " is not a directory. Give two report directories, or two traces.");
    }
    // Each gets the whole allowance, since little of a trace is held once it has been read.
    Function<Path, Imported> read =
        file -> new Evidence(HeapBudget.ofHeap()).read(file, name(file));
    return TraceComparison.of(read.apply(baseline), read.apply(candidate), ratio);
  }

  private String name(Path file) {
    Path here = host.workingDirectory();
    return (file.startsWith(here) && !file.equals(here) ? here.relativize(file) : file).toString();
  }
}
