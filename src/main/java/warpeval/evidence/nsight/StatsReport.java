package warpeval.evidence.nsight;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.evidence.packet.Unit;

/** The reports of {@code nsys stats} that are read. */
enum StatsReport {
  KERNELS("kernel", "cuda_gpu_kern_sum", "gpukernsum"),
  TRACE("device_work", "cuda_gpu_trace", "gputrace"),
  MEMORY_TIME("memory_operation", "cuda_gpu_mem_time_sum", "gpumemtimesum"),
  MEMORY_SIZE("memory_operation", "cuda_gpu_mem_size_sum", "gpumemsizesum"),
  API("api", "cuda_api_sum", "cudaapisum"),
  NVTX("nvtx", "nvtx_sum", "nvtxsum"),
  OS("os_runtime", "osrt_sum", "osrtsum");

  /** What the codes of its facts are built from. */
  final String subject;

  final String key;
  private final String oldKey;

  StatsReport(String subject, String key, String oldKey) {
    this.subject = subject;
    this.key = key;
    this.oldKey = oldKey;
  }

  /** The report that a banner or a file name mentions. */
  static Optional<StatsReport> mentionedIn(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(report -> lower.contains(report.key) || lower.contains(report.oldKey))
        .findFirst();
  }

  Unit unit() {
    return this == MEMORY_SIZE ? Unit.BYTES : Unit.NS;
  }
}
