package warpeval.protocol.facts;

import java.util.Locale;
import java.util.Optional;

/** Every gate condition and contract item that a fact can speak of. */
public enum FactKey {
  CPU_ONLY(Kind.YES_NO, "A: production is CPU-only"),
  PORTABLE(Kind.YES_NO, "A: the code must run beyond NVIDIA hardware"),
  FORBIDS_OPTIONAL_CUDA(Kind.YES_NO, "A: not even an optional CUDA path is allowed"),
  NVIDIA_PERMITTED(Kind.YES_NO, "an optional CUDA path or dependency may be added"),
  TINY_CALLS(Kind.YES_NO, "B: calls are tiny or rare"),
  ROUND_TRIP(Kind.YES_NO, "B: each call would copy to the device and back"),
  FIXED_BOUNDARY(Kind.YES_NO, "B: the caller can neither batch calls nor keep data on a device"),
  DENSE_ALGEBRA(Kind.YES_NO, "C: the seam is dense algebra that a library already lowers"),
  CUDA_CONFIRMED(Kind.YES_NO, "D: today's code is confirmed to run through CUDA"),
  CUDA_MAINTAINED(Kind.YES_NO, "D: that CUDA code is maintained"),
  CUDA_MEETS_CONTRACT(Kind.YES_NO, "D: it meets the contract"),
  CUDA_NEAR_LIMIT(Kind.YES_NO, "D: it is near the hardware's limit"),
  REGRESSION_BUDGET(Kind.TEXT, "D: the slowdown accepted for an objective other than performance"),
  FORBIDS_DEPENDENCY(Kind.YES_NO, "E: policy forbids the dependency"),
  FORBIDS_RUNTIME_COMPILATION(Kind.YES_NO, "E: policy forbids compiling at run time"),
  FORBIDS_WRITABLE_CACHE(Kind.YES_NO, "E: policy forbids a writable cache"),
  FORBIDS_FALLBACK(Kind.YES_NO, "E: policy forbids a fallback path"),
  REPRESENTATIVE(Kind.YES_NO, "F: the profile or workload stands for production"),
  TARGET_MS(Kind.NUMBER, "F: the time that the whole workload must reach"),
  MEMORY_BUDGET_MIB(Kind.NUMBER, "F: the memory that the workload must fit in"),
  SERIAL(Kind.YES_NO, "each step needs the one before, with no batch axis"),
  DATA(Kind.TEXT, "contract: the kind of arrays and their shapes"),
  DTYPE(Kind.TEXT, "contract: element types"),
  SIZE(Kind.TEXT, "contract: what drives the cost, and its range in production"),
  DEVICE(Kind.TEXT, "contract: where the data lives"),
  GRADIENTS(Kind.YES_NO, "contract: gradients flow through the seam"),
  CALL_RATE(Kind.TEXT, "contract: how often the seam is called"),
  PROCESS(Kind.TEXT, "contract: how long the process lives"),
  PACKAGING(Kind.TEXT, "contract: how the code is shipped"),
  ORDER(Kind.TEXT, "contract: order of results, and ties"),
  ERRORS(Kind.TEXT, "contract: errors and degenerate input"),
  OVERFLOW(Kind.TEXT, "contract: what happens past a capacity"),
  FALLBACK(Kind.TEXT, "contract: what serves unsupported input"),
  MUTATION(Kind.TEXT, "contract: what a call changes, and who owns its results"),
  THREADS(Kind.TEXT, "contract: threads and streams"),
  LIFETIME(Kind.TEXT, "contract: what invalidates a kept structure"),
  PROVENANCE(Kind.TEXT, "contract: where the workload came from"),
  REMARK(Kind.TEXT, "something said that bears on no gate");

  /** The values that a key takes. */
  public enum Kind {
    YES_NO,
    NUMBER,
    TEXT
  }

  private final Kind kind;
  private final String meaning;

  FactKey(Kind kind, String meaning) {
    this.kind = kind;
    this.meaning = meaning;
  }

  /** The key as the user types it. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Kind kind() {
    return kind;
  }

  /** The letter of the gate that it is a condition of. */
  public Optional<String> gate() {
    return Optional.of(meaning.substring(0, 1)).filter(letter -> meaning.charAt(1) == ':');
  }

  public String meaning() {
    return meaning;
  }
}
