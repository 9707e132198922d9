"""Prints a whole module: support code, kernels, and the function that serves a call."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence

from warp_eval.lower.back.back_ends import BackEnd
from warp_eval.lower.back.kernels import FAILED, Module
from warp_eval.lower.back.layout import comment, indented, laid_out, statement
from warp_eval.lower.back.library import DEFINED, PACKAGE
from warp_eval.lower.back.pipeline import optimised
from warp_eval.lower.ir.host_lines import host_statements, opening_checks
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.statements import Block, Launch, Line, Statement, can_fail, launches_in
from warp_eval.patch.pieces import Module as Pieces
from warp_eval.patch.standalone import standalone

_SERVING = '"""Declines with NotImplemented, and then has changed nothing that the caller sees."""'


class _HostPrinter:
    """A kernel that cannot go on sets a flag. It is looked at before any result is trusted."""

    def __init__(self, program: Program, back_end: BackEnd, module: Module) -> None:
        self._program, self._back_end, self._module = program, back_end, module
        self._unconfirmed = False

    def lines(self, body: Sequence[Statement]) -> Iterator[str]:
        for each in body:
            if isinstance(each, Launch):
                self._unconfirmed |= can_fail(each.body)
                yield from self._back_end.spell(self._module, each, self._program.known)
            elif isinstance(each, Block):
                yield from self._block(each)
            else:
                assert isinstance(each, Line)
                yield from self._line(each)

    def _line(self, line: Line) -> Iterator[str]:
        if line.role in ("read", "effect"):
            yield from self.confirmed()
        if line.role == "effect":
            yield "shown = True"
        if line.role == "transfer" and not self._back_end.shares_memory:
            yield statement(line.text.replace(", written=True", ""))
        elif line.role == "allocate":
            yield line.text
        elif line.text != "pass":
            yield statement(line.text)

    def confirmed(self) -> Iterator[str]:
        if self._unconfirmed:
            self._unconfirmed = False
            yield f"confirm({FAILED})"

    def _block(self, block: Block) -> Iterator[str]:
        may_fail = any(can_fail(each.body) for each in launches_in([block]))
        before = self._unconfirmed or (may_fail and block.is_loop)
        if not block.header.startswith("def "):
            yield comment(block.origin)
        for header, body in ((block.header, block.body), ("else", block.orelse)):
            self._unconfirmed = before
            if body or header != "else":
                yield "else:" if header == "else" else statement(f"{header}:")
                yield from indented([*self.lines(body)] or ["pass"])
        self._unconfirmed = before or may_fail


def _serving(program: Program, back_end: BackEnd, module: Module, name: str) -> list[str]:
    body = back_end.last_pass(optimised(program, back_end, module.names), module.names)
    host = _HostPrinter(program, back_end, module)
    guards = opening_checks(body)
    checks = list(host.lines(guards))
    flag = [f"{FAILED} = new_flag()"] if any(can_fail(e.body) for e in launches_in(body)) else []
    work = [*flag, *host.lines(body[len(guards) :]), *host.confirmed()]
    work = [f"with {back_end.context}:", *indented(work)] if back_end.context else work
    before, undoing = list(program.saved), list(program.undo)
    if any(isinstance(each, Line) and each.role == "effect" for each in host_statements(body)):
        before.append("shown = False")
        undoing[:0] = [
            "if shown:",
            "    raise  # The present code would do again what cannot be undone.",
        ]
    if undoing:
        lines = [*_or_declining(checks), *before, *_or_declining(work, undoing)]
    else:
        lines = _or_declining([*checks, "", *work])
    commit = [statement(line) for line in program.commit]
    return [f"def {name}({signature(back_end)}):", *indented([_SERVING, *lines, *commit])]


def _or_declining(lines: Sequence[str], undoing: Sequence[str] = ()) -> list[str]:
    declining = indented([*undoing, "return declined()"])
    return ["try:", *indented(lines), "except Exception:", *declining] if lines else []


def signature(back_end: BackEnd) -> str:
    return "call, module, device" if back_end.on_gpu else "call, module"


def in_turn(names: Sequence[str], back_end: BackEnd) -> list[str]:
    """`serve`, where there is a function for each sort of call."""
    return [
        f"def serve({signature(back_end)}):",
        f"    for version in ({', '.join(names)}):",
        f"        if (result := version({signature(back_end)})) is not NotImplemented:",
        "            break",
        "    return result",
    ]


def module_text(
    programs: Mapping[str, Program], back_end: BackEnd, about: str, outer: Sequence[str]
) -> str:
    """`outer` is the text of `serve`, unless a program has that name."""
    module = Module(Names(name for each in programs.values() for name in each.names))
    functions = [_serving(program, back_end, module, name) for name, program in programs.items()]
    definitions = filter(None, [*module.definitions, *functions, outer])
    body = "\n\n\n".join("\n".join(laid_out(lines)) for lines in definitions)
    title = f'"""{about} as {back_end.title}, compiled from its source by warp-eval."""'
    head = "\n".join([title, "", *_imports(body, back_end), "", back_end.options])
    return standalone([Pieces(f"{head}\n\n\n{body}\n")])


def _imports(body: str, back_end: BackEnd) -> Iterator[str]:
    """`standalone` drops the unused ones, and puts the support code in place of its import."""
    mentioned = {each.id for each in ast.walk(ast.parse(body)) if isinstance(each, ast.Name)}
    yield from (f"import {each}" for each in ("math", "numpy as np", *back_end.imports))
    for support in (each for each in DEFINED if each.startswith(("guards", *back_end.support))):
        if wanted := [each for each in DEFINED[support] if each in mentioned]:
            yield f"from {PACKAGE}.{support} import {', '.join(wanted)}"
