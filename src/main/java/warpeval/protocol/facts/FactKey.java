package warpeval.protocol.facts;

import java.util.Locale;
import java.util.Optional;

/** Every gate condition and contract item that a fact can speak of. */
public enum FactKey {
  CPU_ONLY(Kind.YES_NO, Use.GATE_A, "production is CPU-only"),
  PORTABLE(Kind.YES_NO, Use.GATE_A, "the code must run beyond NVIDIA hardware"),
  FORBIDS_OPTIONAL_CUDA(Kind.YES_NO, Use.GATE_A, "not even an optional CUDA path is allowed"),
  NVIDIA_PERMITTED(Kind.YES_NO, Use.OTHER, "an optional CUDA path or dependency may be added"),
  TINY_CALLS(Kind.YES_NO, Use.GATE_B, "calls are tiny or rare"),
  ROUND_TRIP(Kind.YES_NO, Use.GATE_B, "each call would copy to the device and back"),
  FIXED_BOUNDARY(
      Kind.YES_NO, Use.GATE_B, "the caller can neither batch calls nor keep data on a device"),
  DENSE_ALGEBRA(Kind.YES_NO, Use.GATE_C, "the seam is dense algebra that a library already lowers"),
  CUDA_CONFIRMED(Kind.YES_NO, Use.GATE_D, "today's code is confirmed to run through CUDA"),
  CUDA_MAINTAINED(Kind.YES_NO, Use.GATE_D, "that CUDA code is maintained"),
  CUDA_MEETS_CONTRACT(Kind.YES_NO, Use.GATE_D, "it meets the contract"),
  CUDA_NEAR_LIMIT(Kind.YES_NO, Use.GATE_D, "it is near the hardware's limit"),
  REGRESSION_BUDGET(
      Kind.TEXT, Use.GATE_D, "the slowdown accepted for an objective other than performance"),
  FORBIDS_DEPENDENCY(Kind.YES_NO, Use.GATE_E, "policy forbids the dependency"),
  FORBIDS_RUNTIME_COMPILATION(Kind.YES_NO, Use.GATE_E, "policy forbids compiling at run time"),
  FORBIDS_WRITABLE_CACHE(Kind.YES_NO, Use.GATE_E, "policy forbids a writable cache"),
  FORBIDS_FALLBACK(Kind.YES_NO, Use.GATE_E, "policy forbids a fallback path"),
  REPRESENTATIVE(Kind.YES_NO, Use.GATE_F, "the profile or workload stands for production"),
  TARGET_MS(Kind.NUMBER, Use.GATE_F, "the time that the whole workload must reach"),
  MEMORY_BUDGET_MIB(Kind.NUMBER, Use.GATE_F, "the memory that the workload must fit in"),
  SERIAL(Kind.YES_NO, Use.OTHER, "each step needs the one before, with no batch axis"),
  DATA(Kind.TEXT, Use.CONTRACT, "the kind of arrays and their shapes"),
  DTYPE(Kind.TEXT, Use.CONTRACT, "element types"),
  SIZE(Kind.TEXT, Use.CONTRACT, "what drives the cost, and its range in production"),
  DEVICE(Kind.TEXT, Use.CONTRACT, "where the data lives"),
  GRADIENTS(Kind.YES_NO, Use.CONTRACT, "gradients flow through the seam"),
  CALL_RATE(Kind.TEXT, Use.CONTRACT, "how often the seam is called"),
  PROCESS(Kind.TEXT, Use.CONTRACT, "how long the process lives"),
  PACKAGING(Kind.TEXT, Use.CONTRACT, "how the code is shipped"),
  ORDER(Kind.TEXT, Use.CONTRACT, "order of results, and ties"),
  ERRORS(Kind.TEXT, Use.CONTRACT, "errors and degenerate input"),
  OVERFLOW(Kind.TEXT, Use.CONTRACT, "what happens past a capacity"),
  FALLBACK(Kind.TEXT, Use.CONTRACT, "what serves unsupported input"),
  MUTATION(Kind.TEXT, Use.CONTRACT, "what a call changes, and who owns its results"),
  THREADS(Kind.TEXT, Use.CONTRACT, "threads and streams"),
  LIFETIME(Kind.TEXT, Use.CONTRACT, "what invalidates a kept structure"),
  PROVENANCE(Kind.TEXT, Use.CONTRACT, "where the workload came from"),
  REMARK(Kind.TEXT, Use.OTHER, "something said that bears on no gate");

  /** The values that a key takes. */
  public enum Kind {
    YES_NO,
    NUMBER,
    TEXT
  }

  private enum Use {
    GATE_A("A"),
    GATE_B("B"),
    GATE_C("C"),
    GATE_D("D"),
    GATE_E("E"),
    GATE_F("F"),
    CONTRACT("contract"),
    OTHER("");

    private final String label;

    Use(String label) {
      this.label = label;
    }
  }

  private final Kind kind;
  private final Use use;
  private final String meaning;

  FactKey(Kind kind, Use use, String meaning) {
    this.kind = kind;
    this.use = use;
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
    return use == Use.CONTRACT || use == Use.OTHER ? Optional.empty() : Optional.of(use.label);
  }

  public boolean isOfTheContract() {
    return use == Use.CONTRACT;
  }

  public String meaning() {
    return use == Use.OTHER ? meaning : use.label + ": " + meaning;
  }
}
