package warpeval.report.sections;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.DeviceUse;
import warpeval.protocol.measured.Gauge;
import warpeval.protocol.measured.Measurement;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Ratios;

/** What the marks beside the figures mean: a shared GPU, few cores, an allocator's peak. */
record Conditions(Evaluation evaluation) {
  Stream<Prose> notes() {
    return Stream.of(contention(), fewCores(), allocators()).filter(note -> !note.isEmpty());
  }

  boolean anyContended() {
    return measurements().anyMatch(Measurement::contended);
  }

  private Prose contention() {
    List<Measurement> contended = measurements().filter(Measurement::contended).toList();
    return Note.observed(
            "Contended",
            "the GPU was not ours alone in or around the cases whose times are marked {}."
                + " Most other processes on it: {}; highest utilization: {}. Those times may be too"
                + " long. Each record has its readings: {}.",
            Prose.CONTENDED,
            most(contended, DeviceUse::otherTenants, ""),
            most(contended, DeviceUse::utilizationPercent, " percent"),
            Prose.join(", ", contended.stream().map(Measurement::file).distinct().map(Prose::file)))
        .onlyIf(!contended.isEmpty());
  }

  private static String most(
      List<Measurement> contended, Function<DeviceUse, @Nullable Integer> reading, String unit) {
    return contended.stream()
        .map(each -> reading.apply(requireNonNull(each.deviceUse())))
        .filter(Objects::nonNull)
        .max(Integer::compare)
        .map(most -> most + unit)
        .orElse("unknown");
  }

  private Prose fewCores() {
    return swept()
        .filter(each -> each.device() == null && each.cores() != null && each.cores().few())
        .findFirst()
        .map(
            each ->
                Note.observed(
                    "Few cores",
                    "the code without Warp ran on {}. Whatever uses threads may take less time on"
                        + " more of them, so a ratio against it holds for this many alone.",
                    Ratios.cores(each)))
        .orElse(Prose.EMPTY);
  }

  private Prose allocators() {
    return Note.observed(
            "Device allocators",
            "a peak of that name is the sum of the array libraries' own high-water marks, given"
                + " where NVML has no peak for the process. It leaves out the CUDA context, and"
                + " whatever native code allocates by itself.")
        .onlyIf(
            measurements()
                .anyMatch(each -> Gauge.seeing(each).orElse(Gauge.PROCESS) == Gauge.ALLOCATORS));
  }

  private Stream<Measurement> measurements() {
    Stream<Measurement> censuses =
        Stream.concat(
                evaluation.census().stream(),
                evaluation.last(Event.Retaken.class).map(Event.Retaken::census).stream())
            .map(Census::whole);
    Stream<Measurement> floors =
        evaluation.selected().stream()
            .flatMap(state -> state.last(Event.FloorSettled.class).stream())
            .flatMap(settled -> Stream.ofNullable(settled.floor()))
            .flatMap(floor -> Stream.of(floor.whole(), floor.stubbed()));
    return Stream.of(censuses, floors, swept()).flatMap(each -> each);
  }

  private Stream<Measurement> swept() {
    Stream<Sweep> combined = evaluation.combined().map(Event.Combined::sweep).stream();
    return Stream.concat(
            evaluation.selected().stream().flatMap(state -> state.sweep().stream()), combined)
        .flatMap(
            sweep ->
                Stream.concat(
                    sweep.measurements().stream(),
                    sweep.sizes().stream()
                        .flatMap(series -> series.points().stream())
                        .flatMap(point -> Stream.ofNullable(point.measurement()))));
  }
}
