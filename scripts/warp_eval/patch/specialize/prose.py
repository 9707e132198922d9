"""Takes out of the docstrings and comments what they say about names that are gone."""

from __future__ import annotations

import ast
import re

from warp_eval.patch.specialize.remarks import remarks_of
from warp_eval.patch.specialize.spelling import spelled
from warp_eval.patch.specialize.syntax import blocks_within, is_docstring, nodes_of

SENTENCE = re.compile(r"(?:`[^`]*`|[^`])+?(?:\.(?:\s+|$)|$)")


def words_by_definition(tree: ast.Module) -> dict[ast.stmt, set[str]]:
    fields = ("id", "arg", "attr")
    return {
        each: {getattr(node, field, "") for node in nodes_of(each) for field in fields}
        for each in tree.body
    }


def drop_stale_sentences(tree: ast.Module, before: dict[ast.stmt, set[str]]) -> None:
    """A sentence goes if it quotes a name that its definition had, and has no longer."""
    for definition, words in words_by_definition(tree).items():
        gone = before.get(definition, set()) - words
        for block in blocks_within(definition) if gone else ():
            for statement in list(filter(is_docstring, block)):
                remarks = remarks_of(statement)
                sentences = SENTENCE.findall(remarks.text[3:-3])
                kept = [each for each in sentences if gone.isdisjoint(_quoted(each))]
                if not "".join(kept).strip():
                    block.remove(statement)
                elif kept != sentences:
                    text = "".join(kept).strip()
                    remarks.text = '"""' + text + "\n" * ("\n" in text) + '"""'
                    remarks.meaning = spelled(statement)


def _quoted(sentence: str) -> list[str]:
    return re.findall(r"\w+", " ".join(sentence.split("`")[1::2]))
