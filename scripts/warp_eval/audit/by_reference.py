"""The cases of an unbound seam. One pass records their outcomes, and later ones are scored."""

from __future__ import annotations

import contextlib
import functools
import time
import warnings
from pathlib import Path
from typing import Any, Callable, NamedTuple

from warp_eval.audit import footprint, variations
from warp_eval.audit.edges import A_NAN, edge_cases
from warp_eval.audit.guard import Guard
from warp_eval.audit.reference import Answer, Reference
from warp_eval.audit.traits import gradients, stored_objects
from warp_eval.capture import chance
from warp_eval.capture.doubts import NO_DOUBTS, Doubts, doubts_of
from warp_eval.capture.mentions import Reach, mentioned_globals
from warp_eval.capture.outcome import Outcome
from warp_eval.capture.store import SAMPLE_BYTES
from warp_eval.harness.loaded import awake
from warp_eval.messages import AuditRequest
from warp_eval.target import Arguments, Function, source_function
from warp_eval.values.arrays import content, view
from warp_eval.values.comparison import Array, same
from warp_eval.values.path import RESULT, ValuePath
from warp_eval.values.walk import numbers_in

FRESH_CASES = 2
GROUP_SECONDS = 20.0
"""The CPU time after which no further made-up case is recorded, and then no further edge case."""
SLOW_SECONDS = 0.05
_CAPTURED = (footprint.REAL, footprint.REPEATED)


class Replays(NamedTuple):
    """What a recording has whose calls were saved, and so can be made again."""

    guard: Guard
    reach: Reach


class ReferenceCases:
    def __init__(
        self,
        function: Function,
        observe: Callable[[Arguments], Outcome],
        log: footprint.CaseLog,
        request: AuditRequest,
        replays: Replays | None = None,
    ) -> None:
        self._function, self._observe, self._log = function, observe, log
        self._file, self._tolerance = Path(request["reference"]), request["tolerance"]
        self._recording = request["task"] == "record"
        self._is_the_reference = request["task"] == "score itself"
        self._replays = replays
        self._replaced: set[ValuePath] = set()
        self._sensitive: set[str] = set()
        self._deadline = self._real_seconds = 0.0
        self.reference = Reference() if self._recording else Reference.load(self._file)

    def real(self, call: int, arguments_of: Callable[[], Arguments]) -> Outcome | None:
        arguments = arguments_of()
        given = numbers_in(arguments) if self._recording else {}
        if self._recording:
            self.reference.note_inputs({path: view(each.value) for path, each in given.items()})
        started = time.process_time()
        with self._replays.guard.real_case() if self._replays else contextlib.nullcontext():
            outcome = self._run(
                f"captured call {call + 1}", footprint.REAL, arguments_of, arguments
            )
        self._real_seconds = time.process_time() - started
        left = numbers_in(arguments) if given else {}
        self._replaced |= {
            path for path in given if path not in left or left[path].value is not given[path].value
        }
        return outcome

    def made_up(self, last: Callable[[], Arguments], seed: int) -> None:
        """`last` gives the arguments of the last real call anew."""
        reference = self.reference
        self._deadline = time.process_time() + GROUP_SECONDS
        if self._recording:
            inputs = {
                path: place
                for path, place in numbers_in(last()).items()
                if not reference.is_kept(path)
            }
            reference.free = variations.free_inputs(inputs, reference.inputs, self._replaced)

        def run(name: str, kind: str, change: variations.Change) -> None:
            self._attempt(name, lambda: self._run(name, kind, _changed(last, change)))

        def used(arguments: Arguments) -> None:
            self._call(arguments)
            move(arguments)

        def fresh(number: int, arguments: Arguments) -> None:
            variations.fresh(reference.free, seed + number)(arguments)
            chance.seed(seed + number)

        move = variations.fresh(reference.free, seed)
        # Every case copies its inputs several times over, which takes minutes for gigabytes.
        is_small = sum(each.nbytes for each in reference.inputs[-1].values()) <= SAMPLE_BYTES
        # With no input to change, only the random numbers can be fresh.
        is_thorough = is_small and bool(reference.free)
        for number in range(1, FRESH_CASES + 1 if is_thorough else 2):
            name = f"{footprint.FRESH_INPUTS} {number}"
            run(name, footprint.FRESH, functools.partial(fresh, number))
        self._run(footprint.SAME_AGAIN, footprint.REPEATED, last)
        if not is_thorough:
            return
        self._attempt(footprint.IN_PLACE, lambda: self._after_a_call(last, used))
        self._attempt(footprint.TWO_OUTPUTS, lambda: self._two_outputs(last(), move))
        for name, change in variations.adversarial(reference.free, reference.inputs[-1], last()):
            run(name, footprint.MADE_UP, change)

    def edges(self, last: Callable[[], Arguments], only_settings: bool) -> None:
        """Only those that the reference answers count."""
        reference = self.reference
        self._deadline = time.process_time() + GROUP_SECONDS
        real = (reference.answers.get(name) for name in self._names(footprint.REAL))
        written = {each.path for answer in real if answer for each in answer.outcome.state()}
        flags = [
            name for name, value in mentioned_globals(self._function).items() if type(value) is bool
        ]
        for name, change in edge_cases(last(), written, flags, only_settings).items():
            if self._recording or name in reference.answers:
                case = functools.partial(self._run, name, footprint.MADE_UP, _changed(last, change))
                self._attempt(name, case)

    def finish(self) -> dict[str, Any]:
        """What the cases showed of the contract."""
        if not self._recording:
            return {"sensitive": sorted(self._sensitive)}
        reference = self.reference
        real, fresh = self._names(footprint.REAL), self._names(footprint.FRESH)
        reference.save(self._file, [*real, *fresh])
        answers = [reference.answers[case] for case in real if case in reference.answers]
        writes = {each.path for answer in answers for each in answer.outcome.state()}
        results = [answer.outcome.result for answer in answers]
        outputs = {
            case: [each.exact for each in reference.outputs(case)] for case in [real[-1], *fresh]
        }
        varies = any(not all(map(same, outputs[case], outputs[real[-1]])) for case in fresh)
        return {
            "written": sorted({path.shown() for path in writes if not reference.is_kept(path)}),
            "constant": not (writes or varies) and all(map(self._is_written_out, results)),
            "kept": sorted(map(str, reference.kept)),
            "varied": sorted({path.shown() for path in reference.free if varies}),
            "dtypes": sorted({values.dtype.name for values in outputs[real[-1]]}),
        }

    def _is_written_out(self, result: Any) -> bool:
        """As the status that a `main` returns is."""
        code = getattr(source_function(self._function), "__code__", None)
        constants = (None, *(code.co_consts if code else ()))
        return any(type(each) is type(result) and each == result for each in constants)

    def _call(self, arguments: Arguments) -> Outcome:
        stored = stored_objects(self._function, arguments) if self._recording else {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            outcome = self._observe(arguments)
        still = stored_objects(self._function, arguments) if stored else {}
        self.reference.kept |= {path for path in stored if still.get(path) is stored[path]}
        return outcome

    def _names(self, kind: str) -> list[str]:
        return [case["name"] for case in self._log.cases if case["kind"] == kind]

    def _attempt(self, name: str, run: Callable[[], object]) -> None:
        """Runs a made-up case, unless time is up, or it would crash today's code or never end."""
        if self._recording and time.process_time() > self._deadline:
            self.reference.left_out.add(name)
        elif self._replays is None:
            if name not in self.reference.left_out:
                run()
        elif self._replays.guard.admits(name):
            with self._replays.guard.made_up_case(name):
                run()
            error = self._log.cases[-1]["error"] or ""
            # Only this run has bounds on memory and on Numba's indexes.
            if "MemoryError" in error or (error and awake("numba")):
                self.reference.left_out.add(name)
        else:
            self.reference.left_out.add(name)

    def _run(
        self,
        name: str,
        kind: str,
        arguments_of: Callable[[], Arguments],
        arguments: Arguments | None = None,
    ) -> Outcome | None:
        if self._spoils_the_context(name):
            return None
        outcome, reference, is_real = None, self.reference, kind == footprint.REAL
        with self._log.case(name, kind) as seen:
            answer = None if kind in _CAPTURED else self._known(name)
            if answer is None:
                arguments = arguments_of() if arguments is None else arguments
                with self._log.watching(seen):
                    outcome = self._call(arguments)
                answer = Answer(outcome, gradients(arguments, outcome.returned))
            if not self._recording:
                # A tolerance that the user stated holds on real calls, whatever today's code does.
                doubting = self._tolerance["scaled"] or kind not in _CAPTURED
                score, sensitive = reference.score(name, answer, self._tolerance, doubting)
                seen.update(score)
                self._sensitive.update(sensitive if is_real else ())
                # The zeros of a degenerate case show a fault under any tolerance.
                seen["mutant_caught"] &= kind != footprint.MADE_UP
            elif kind in _CAPTURED or name.startswith(A_NAN) or not self._breaks_down(answer):
                reference.answers[name] = answer._replace(doubts=self._doubts(kind, arguments_of))
        return outcome

    def _spoils_the_context(self, case: str) -> bool:
        """If it does so in the reference, no route gets it, as after a crash."""
        spoils = self._log.recalls(case)
        if spoils and self._recording:
            self.reference.left_out.add(case)
        return spoils

    def _known(self, case: str) -> Answer | None:
        """Slow code that has just repeated its real calls exactly is not asked anything twice."""
        real = (each for each in self._log.cases if each["kind"] == footprint.REAL)
        is_exact = not any(each["error"] or each["wrong"] or each["max_error"] for each in real)
        is_spared = self._is_the_reference and is_exact and self._real_seconds > SLOW_SECONDS
        return self.reference.answers.get(case) if is_spared else None

    def _last_real(self) -> Answer | None:
        return self.reference.answers.get(self._names(footprint.REAL)[-1])

    def _breaks_down(self, answer: Answer) -> bool:
        """Infinities say so, unless the real call has some too."""
        last = self._last_real()
        return not answer.is_finite() and (last is None or last.is_finite())

    def _doubts(self, kind: str, arguments_of: Callable[[], Arguments]) -> Doubts:
        if self._replays is None:
            return NO_DOUBTS
        if kind == footprint.REPEATED:
            last = self._last_real()
            return last.doubts if last else NO_DOUBTS
        return doubts_of(self._call, arguments_of, self._replays.reach)

    def _after_a_call(self, last: Callable[[], Arguments], used: variations.Change) -> None:
        """A route's second call starts from its own first, so rounding has both to grow in."""

        def both_calls(arguments: Arguments) -> Outcome:
            used(arguments)
            return self._call(arguments)

        self._run(footprint.IN_PLACE, footprint.MADE_UP, _changed(last, used))
        answers = self.reference.answers
        if self._recording and self._replays and footprint.IN_PLACE in answers:
            doubts = doubts_of(both_calls, last, self._replays.reach)
            answers[footprint.IN_PLACE] = answers[footprint.IN_PLACE]._replace(doubts=doubts)

    def _two_outputs(self, arguments: Arguments, move: variations.Change) -> None:
        """Holds on to what one call gave, as a caller might, while a second call is made."""
        if self._spoils_the_context(footprint.TWO_OUTPUTS):
            return
        with self._log.case(footprint.TWO_OUTPUTS, footprint.MADE_UP) as seen:
            before = _contents(arguments)
            with self._log.watching(seen):
                returned = self._call(arguments).returned
            held = numbers_in({**arguments, RESULT: returned})
            first = {path: content(place.value) for path, place in held.items()}
            move(arguments)
            with contextlib.suppress(Exception):
                self._call(arguments)
            lasting = {
                path for path, place in held.items() if same(content(place.value), first[path])
            }
            if self._recording:
                self.reference.lasting = [
                    path
                    for path in held
                    if path in lasting and held[path].is_data() and not self.reference.is_kept(path)
                    if path[0] == RESULT
                    or not (
                        held[path].private or same(before.get(path, first[path][:0]), first[path])
                    )
                ]
            wanted = self.reference.lasting
            wrong = [at for at, path in enumerate(wanted) if path in held and path not in lasting]
            seen.update(
                outputs=len(wanted), wrong=wrong, where=sorted({wanted[at].shown() for at in wrong})
            )


def _changed(last: Callable[[], Arguments], change: variations.Change) -> Callable[[], Arguments]:
    def arguments_of() -> Arguments:
        arguments = last()
        change(arguments)
        return arguments

    return arguments_of


def _contents(arguments: Arguments) -> dict[ValuePath, Array]:
    return {path: content(place.value) for path, place in numbers_in(arguments).items()}
