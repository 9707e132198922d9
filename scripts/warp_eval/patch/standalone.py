"""Joins modules, and just the shared definitions that they use, into one file."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from warp_eval.patch.pieces import Import, Module, Piece

PARTS = Path(__file__).with_name("parts")
_OWN_PACKAGE = "warp_eval."
PACKAGES = ("cupy", "jax", "numba", "numpy", "scipy", "torch", "warp")


def read_module(file: Path) -> Module:
    return Module(file.read_text(encoding="utf-8"))


def standalone(modules: Sequence[Module], folders: Sequence[Path] = ()) -> str:
    """The shared files are in `folders` or in this package. The first module's docstring stays."""
    loader = _Loader(folders)
    # The first module's options come first, since they apply to the shared kernels too.
    body = modules[0].pieces[:1]
    for module in modules:
        body += [*loader.shared_by(module), *module.pieces[module is modules[0] :]]
    kept = {piece for module in modules for piece in module.pieces}
    mentioned: set[str] = set()
    added = kept
    while added:
        mentioned.update(*(piece.mentions() for piece in added))
        added = {piece for piece in body if mentioned.intersection(piece.names)} - kept
        kept = kept | added
    imports = [
        each
        for each in loader.imports
        if each.module == "__future__" or each.bound_name() in mentioned
    ]
    head = "\n\n".join(filter(None, [modules[0].docstring, *_import_sections(imports)]))
    return head + "\n" + _text(piece for piece in dict.fromkeys(body) if piece in kept)


class _Loader:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._loaded: set[Path] = set()
        self.imports: set[Import] = set()

    def shared_by(self, module: Module) -> list[Piece]:
        """Each file comes once, and after those that it imports."""
        pieces = []
        for each in module.imports:
            file = self._file_of(each.module)
            if file is None:
                self.imports.add(each)
            elif file not in self._loaded:
                self._loaded.add(file)
                shared = read_module(file)
                pieces += [*self.shared_by(shared), *shared.pieces[1:]]
        return pieces

    def _file_of(self, module: str) -> Path | None:
        if module.startswith(_OWN_PACKAGE):
            return Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
        return next(filter(Path.exists, (each / f"{module}.py" for each in self._folders)), None)


def _import_sections(imports: list[Import]) -> list[str]:
    def section(each: Import) -> int:
        return 0 if each.module == "__future__" else 1 + (each.package() in PACKAGES)

    sections = []
    for _, members in itertools.groupby(sorted(sorted(imports), key=section), section):
        lines = []
        for module, names in itertools.groupby(members, lambda each: each.module):
            texts = [each.text() for each in names]
            plain = [f"import {text}" for text in texts]
            lines += [f"from {module} import {', '.join(texts)}"] if module else plain
        sections.append("\n".join(lines))
    return sections


def _text(pieces: Iterable[Piece]) -> str:
    text, defined, previous = "", set[str](), None
    for piece in pieces:
        if twice := defined.intersection(piece.names):
            raise ValueError(f"a route and a shared file both define {min(twice)}")
        defined.update(piece.names)
        if piece.text:
            beside_block = piece.is_block or (previous is not None and previous.is_block)
            gap = 2 if beside_block else int(piece.after_gap or previous is None)
            text += "\n" * gap + piece.text + "\n"
            previous = piece
    return text
