package warpeval.report.seam;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warpeval.protocol.contract.BackEnd;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.state.SeamState;
import warpeval.report.document.Note;
import warpeval.report.document.Prose;
import warpeval.report.document.Section;

/** What the compiler made of a seam, or why it refused. */
public record CompilerNotes(SeamState state) {
  void addTo(Section.Builder page) {
    state.lowering().ifPresent(lowering -> page.bullet(outcome(lowering)));
    if (lacksCompiledBaseline()) {
      page.bullet(
          Note.unknown(
              "A CPU compiler's share",
              "no route in Numba was measured, so part of any difference may come from compiling"
                  + " and not from the GPU."));
    }
  }

  /** Whether compiled kernels are compared with interpreted code alone. */
  public boolean lacksCompiledBaseline() {
    List<String> passed = state.baselines();
    return state.servedByCompiler()
        && state.baselinesMeasured()
        && Stream.of(BackEnd.NUMBA.route(), BackEnd.NUMBA.word(), "torch-compile")
            .noneMatch(passed::contains);
  }

  private static Prose outcome(Lowering lowering) {
    Lowering.Remark refusal = lowering.refusal();
    if (refusal != null) {
      return Note.observed("Compiler", "it refuses the seam at {}.", remark(refusal));
    }
    return Note.observed(
        "Compiler",
        "it made kernels of {}the seam{}. {}{}",
        lowering.part() == null ? "" : lowering.part() + " of ",
        Prose.codes(lowering.loopState().stream())
            .within(", and the checks judge the locals that this leaves ({})"),
        Prose.join("; ", lowering.onHost().stream().map(CompilerNotes::remark))
            .within("These statements stay on the host: {}.")
            .or(Prose.of("It left no statement on the host.")),
        Boolean.TRUE.equals(lowering.tensors())
            ? " A call that needs gradients goes to today's code, so no figure here is for one."
            : "");
  }

  private static Prose remark(Lowering.Remark remark) {
    return Prose.of("{}: {}", Prose.code(remark.place()), reason(remark.reason()));
  }

  /** The compiler quotes the target's source in backticks. */
  static Prose reason(String text) {
    String[] parts = text.split("`", -1);
    return Prose.join(
        "",
        IntStream.range(0, parts.length)
            .mapToObj(at -> at % 2 == 0 ? parts[at] : Prose.code(parts[at])));
  }
}
