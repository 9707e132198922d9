"""Finds the widest part of a function that lowers and holds half of its time.

A function that sets up, prints and plots cannot be run again after a failed guard, and many hold a
line that no rule serves. Such a function is copied, and the part has a fallback of its own.
"""

from __future__ import annotations

import ast
import contextlib
import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

from warp_eval.lower.analyses.work import likely_product, work_of
from warp_eval.lower.front.attempts import Task, evaluate_task
from warp_eval.lower.front.functions import function_of
from warp_eval.lower.front.host.observe import Lines, lines_of
from warp_eval.lower.front.language.calls import inline
from warp_eval.lower.front.source import SourceFile
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.lower.lowered import Lowered
from warp_eval.lower.notes import Refusal, Unsupported
from warp_eval.lower.outlining import Part, Run, loops_round, outlined
from warp_eval.lower.worth import LEAST_SHARE, share_lowered
from warp_eval.target.syntax import blocks_in, bound_by, jumps_in, locals_of, yields

NEGLIGIBLE = 0.02
LATER_VISIT = 2
"""A loop's first turn often has other types than the rest."""
UPLOADS_PER_OPERATION = 4
LEAST_WORK_OF_A_TURN = 10_000
"""Operations. Fewer are done sooner than they are uploaded and launched."""
_TIED_TO_ITS_FRAME = ("super", "locals", "globals", "vars", "eval", "exec")


def lower_part(task: Task, written: Any, file: SourceFile) -> Lowered:
    found = _PartFinder(task, written, file).best()
    part, program, b = found.part, found.program, found.walker
    changed = [s.site for s in b.storages if s.is_input and s.dirty]
    roots = {_root_of(str(path)) for path in [*changed, *(key[0] for key in b.variables)]}
    # What it writes to an argument is seen without looking at its locals.
    own = [name for name in part.inputs if name in bound_by(part.function.body)]
    written_inputs = [name for name in own if name in (*roots, *program.appended)]
    state = [] if part.returns else list(dict.fromkeys([*part.outputs, *written_inputs]))
    if not (state or part.returns or program.appended or len(program.commit) > 1):
        raise Unsupported("the part leaves nothing behind")
    # Another author's patch has other locals, so they are judged only where nothing else can be.
    state = [] if part.hands_on(state) else state
    about = f"{part.title.capitalize()} of `{written.__qualname__}`"
    return Lowered([program], about, b.notes, found.share, [], state, part, written)


def _root_of(path: str) -> str:
    """The argument that an input's path, such as `call.grid.u`, starts from."""
    return re.split(r"[.\[ ]", path.removeprefix("call."))[0]


@dataclass
class _LoweredPart:
    part: Part
    program: Program
    walker: Walker
    share: float


class _PartFinder:
    def __init__(self, task: Task, function: Any, file: SourceFile) -> None:
        """Unsupported if the function cannot be copied."""
        definition = file.definition(function.__code__)
        if not isinstance(definition, ast.FunctionDef) or function.__closure__:
            raise Unsupported("a copy of it would lack its closure")
        calls = (each.func for each in ast.walk(definition) if isinstance(each, ast.Call))
        if any(getattr(each, "id", "") in _TIED_TO_ITS_FRAME for each in calls):
            raise Unsupported("it looks at its own frame, which a copy of it cannot")
        self._task, self._function, self._file = task, function, file
        self._definition = definition
        self._refusals: list[Refusal] = []

    def best(self) -> _LoweredPart:
        """Unsupported if no part could even be tried."""
        if found := self._in_block(self._definition.body):
            return found
        raise self._refusals[0] if self._refusals else Unsupported("no part holds half of its time")

    def _lines(self, run: Run) -> Lines:
        return self._file.filename, run[0].lineno, lines_of(self._file.filename, run[-1])[2]

    def _share(self, run: Run) -> float:
        return self._task.observer.profile.share(self._lines(run)) if run else 0.0

    def _in_block(self, block: Run) -> _LoweredPart | None:
        run = self._trimmed(block)
        if self._share(run) < LEAST_SHARE:
            return None
        culprit = next(filter(_leaves, run), None)
        if culprit is None:
            try:
                return self._without_host_ends(self._lowered(run))
            except Refusal as refusal:
                self._refusals.append(refusal)
                culprit = next((e for e in run[::-1] if e.lineno <= refusal.outermost_line), None)
            except Unsupported:
                pass
        culprit = culprit or max(run, key=lambda each: self._share([each]))
        place = run.index(culprit)
        inner = [] if isinstance(culprit, (ast.FunctionDef, ast.ClassDef)) else blocks_in(culprit)
        return next(
            filter(None, map(self._in_block, [run[:place], run[place + 1 :], *inner])), None
        )

    def _trimmed(self, block: Run) -> Run:
        """Where loops hold the time, what sets them up and shows their results stays as it is."""
        costly = [each for each in block if self._share([each]) >= NEGLIGIBLE]
        loops = [each for each in costly if isinstance(each, (ast.For, ast.While))]
        kept = loops if sum(self._share([each]) for each in loops) >= LEAST_SHARE else costly
        return block[block.index(kept[0]) : block.index(kept[-1]) + 1] if kept else []

    def _without_host_ends(self, found: _LoweredPart) -> _LoweredPart:
        """A plot at the end of the part would only keep it from declining."""
        left_out = {each.lines for each in found.walker.left_out if each.seconds is None}

        def is_for_the_host(statement: ast.stmt) -> bool:
            return lines_of(self._file.filename, statement) in left_out

        run = list(itertools.dropwhile(is_for_the_host, found.part.run))
        run = list(itertools.dropwhile(is_for_the_host, run[::-1]))[::-1]
        if run and run != found.part.run:
            with contextlib.suppress(Refusal, Unsupported):
                return self._lowered(run)
        return found

    def _lowered(self, run: Run) -> _LoweredPart:
        lines, origin = self._lines(run), self._file.origin(run[0])
        repeats = bool(loops_round(self._definition.body, run[0]))
        visits = self._task.observer.locals_at(lines, (0, LATER_VISIT) if repeats else (0,))
        part = outlined(self._definition, run, [*locals_of(self._definition) & visits[-1].keys()])

        def evaluate(b: Walker, values: dict[str, Any]) -> Any:
            seam = function_of(b, self._function, None)
            assert seam
            return inline(b, replace(seam, definition=part.outline), values)

        calls = [{name: each.get(name, MISSING) for name in part.inputs} for each in visits]
        program, b = evaluate_task(
            replace(self._task, origin=origin, calls=calls, run=evaluate, is_whole=False)
        )
        share = share_lowered(program, b, origin, lines)
        uploaded = sum(likely_product(each.shape) for each in b.storages if each.is_input)
        least = max(uploaded / UPLOADS_PER_OPERATION, LEAST_WORK_OF_A_TURN)
        if repeats and work_of(program.body) < least:
            raise Unsupported("a turn does too little to pay for its uploads")
        return _LoweredPart(part, program, b, share)


def _leaves(statement: ast.stmt) -> bool:
    """Whether it may jump out of the part, or pause in it. A plain `return` only ends it."""
    jumps = bool(jumps_in([statement])) and not isinstance(statement, ast.Return)
    return jumps or yields([statement])
