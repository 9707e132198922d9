package warpeval.protocol.measured;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A way to know a peak of device memory. Two peaks are compared only by the same one. */
public enum Gauge {
  /** NVML sees every library in the process, and the CUDA context. */
  PROCESS("device", "/device/process_bytes"),
  ALLOCATORS("device allocators", "/device/allocator_bytes");

  private final String words;
  private final String field;

  Gauge(String words, String field) {
    this.words = words;
    this.field = field;
  }

  /** What follows a figure, as "host" does. */
  public String words() {
    return words;
  }

  /** Where a record has it. */
  public String field() {
    return field;
  }

  /** Zero if the allocators took nothing. */
  public Optional<Long> read(Measurement measured) {
    return this == PROCESS
        ? Optional.ofNullable(measured.deviceBytes())
        : Optional.ofNullable(measured.deviceUse()).map(DeviceUse::allocatorBytes);
  }

  public Optional<Long> peak(Measurement measured) {
    return read(measured).filter(bytes -> bytes > 0);
  }

  /** The one that sees most, of those that gave a peak for each of these. */
  public static Optional<Gauge> seeing(Collection<Measurement> all) {
    return Stream.of(values())
        .filter(gauge -> all.stream().allMatch(each -> gauge.peak(each).isPresent()))
        .findFirst();
  }

  public static Optional<Gauge> seeing(Measurement... all) {
    return seeing(List.of(all));
  }
}
