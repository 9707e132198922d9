package warpeval.protocol.contract;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler made of a seam.
 *
 * @param refusal why it can write no Warp patch, if it cannot
 * @param onHost the statements that it left as they are
 * @param share the part of the seam's replayed time that it lowered
 * @param part the lines that it replaced, if not all
 * @param loopState the locals that hold the results of that part
 * @param backEnds by the word of a {@link BackEnd}
 * @param tensors whether its patches compute on PyTorch's tensors
 */
public record Lowering(
    @Nullable Remark refusal,
    List<Remark> onHost,
    double share,
    @Nullable String part,
    List<String> loopState,
    List<Axis> axes,
    Map<String, Printed> backEnds,
    @Nullable Boolean tensors) {
  /** What the compiler says of a line of the target. */
  public record Remark(String path, int line, String reason) {
    public String place() {
      return path + ":" + line;
    }

    public String text() {
      return reason + " (" + place() + ")";
    }
  }

  /**
   * One back end's module, or its refusal.
   *
   * @param fault the deliberate fault in its mutant
   */
  public record Printed(@Nullable Remark refusal, String fault) {}

  /** What a reader is told: why the seam was refused, or else what stays on the host. */
  public record Remarks(@Nullable Remark refusal, List<Remark> onHost) {}

  /** A symbolic size, and the lengths and whole numbers of a call that follow it. */
  public record Axis(String name, long count, List<Length> arrays, List<WholeNumber> numbers) {}

  /** An array's length along one axis, which is the count plus the offset. */
  public record Length(String path, int axis, long offset) {}

  /** A number that is the count plus the offset. */
  public record WholeNumber(String path, long offset) {}

  public static Lowering refused(Remark why) {
    return new Lowering(why, List.of(), 0, null, List.of(), List.of(), Map.of(), null);
  }

  public boolean serves() {
    return refusal == null;
  }

  public Remarks remarks() {
    return new Remarks(refusal, serves() ? onHost : List.of());
  }

  /** Those that apply to the seam. */
  public List<BackEnd> formulations() {
    return BackEnd.FORMULATIONS.stream().filter(each -> backEnds.containsKey(each.word())).toList();
  }

  public Optional<Remark> refusalOf(BackEnd backEnd) {
    return Optional.ofNullable(backEnds.get(backEnd.word())).map(Printed::refusal);
  }
}
