"""What the compiler made of a seam, and its modules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from warp_eval.lower.back.back_ends import BACK_ENDS, BackEnd
from warp_eval.lower.back.formulations import formulations
from warp_eval.lower.back.function_copy import serve_text
from warp_eval.lower.back.modules import in_turn, module_text, signature
from warp_eval.lower.ir.host_lines import defined, has_role, host_statements, mentioned
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import Line
from warp_eval.lower.notes import Note, Refusal
from warp_eval.lower.outlining import Part
from warp_eval.lower.passes.between_launches.keeping import Steady
from warp_eval.lower.passes.between_launches.steadiness import Load, steady_inputs


@dataclass(frozen=True)
class Mutant:
    title: str
    source: str


@dataclass
class Lowered:
    """There is a program for each sort of captured call. `share` is the part of the seam's time
    that parallel kernels take over. `loop_state` names the locals that hold the results of `part`,
    where only that part of `function` is replaced."""

    programs: list[Program]
    about: str
    on_host: list[Note]
    share: float
    axes: list[dict[str, Any]] = field(default_factory=list)
    loop_state: list[str] = field(default_factory=list)
    part: Part | None = None
    function: Any = None
    steady: Steady = field(default_factory=Steady)

    def across(self, calls: Sequence[Load], module: ModuleType) -> Lowered:
        """With what these calls have in common. A part's inputs are not among their arguments."""
        steady = Steady() if self.part else steady_inputs(self.programs, calls, module)
        return replace(self, steady=steady)

    def formulations(self) -> list[str]:
        """The other ways to put it to Warp that apply. The module of any other is the plain one."""
        plain = self.module("warp")
        return [name for name in formulations(self.steady) if self.module(name) != plain]

    def module(self, back_end: str | BackEnd) -> str:
        if isinstance(back_end, str):
            back_end = {**BACK_ENDS, **formulations(self.steady)}[back_end]
        on_gpu = [at for each in self.programs for home, at in each.homes.items() if home != "cpu"]
        if on_gpu and not back_end.on_gpu:
            raise Refusal(on_gpu[0], "its tensors lie on a GPU, and these kernels run on the host")
        if self.part:
            names = [f"part_of_{self.part.function.name.strip('_')}"]
            outer = serve_text(self.part, self.function, names[0], signature(back_end))
        elif self.programs[1:]:
            names = [f"serve_{number}" for number, _ in enumerate(self.programs, 1)]
            outer = in_turn(names, back_end)
        else:
            names, outer = ["serve"], []
        return module_text(dict(zip(names, self.programs)), back_end, self.about, outer)

    def mutant(self, back_end: str | BackEnd) -> Mutant:
        # What follows a part may look at only some of its results.
        everywhere = self.part is not None and not self.loop_state
        broken = replace(self, programs=[_spoiled(each, everywhere) for each in self.programs])
        title = f"{'every' if everywhere else 'one'} value of each of its results is changed"
        return Mutant(title, broken.module(back_end))


def _spoiled(program: Program, everywhere: bool) -> Program:
    made = {
        n
        for each in host_statements(program.body)
        if not has_role(each, "let")
        for n in defined(each)
    }
    results = sorted({name for line in program.commit for name in mentioned(line)} & made)
    faults = [Line("step", f"{name} = spoiled({name}, {everywhere})") for name in results]
    faults += [
        Line("step", f"{name}[-1:] = spoiled({name}[-1:], {everywhere})")
        for name in program.appended
    ]
    return replace(program, body=[*program.body, *faults])
