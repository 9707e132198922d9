"""The guards of a recipe's patch: all that the seam reads and that has no role."""

from __future__ import annotations

import contextlib
import numbers
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from warp_eval.binding.literals import LITERAL
from warp_eval.binding.outside_reads import outside_reads
from warp_eval.binding.readable import planted, readable
from warp_eval.binding.recipe import Access, Case
from warp_eval.binding.small_values import has_private_parts, source_of
from warp_eval.binding.trial import Trial
from warp_eval.binding.unread import Tripped, eavesdropper, tripwire
from warp_eval.patch.adapter import ABSENT, ENVIRONMENT, KIND, LENGTH, PRESENCE, QUESTION
from warp_eval.target.privacy import is_literal
from warp_eval.values.path import ValuePath

UNREAD = "..."
"""Stands for data that the seam does not read, of which only its presence can matter."""
MOST_NUMBERS_SEEN = 2
"""A number with more values than this in a few calls would hardly ever pass a guard."""

Seen = dict[Access, set[str]]


class Unguardable(Exception):
    """The message says what the seam reads."""


def guarded_settings(trial: Trial) -> dict[str, list[str]]:
    """By dotted access, the values seen, as Python source."""
    samples, case = trial.samples, next(each for each in trial.cases() if each.ordinary)
    seen: Seen = defaultdict(set)
    places: list[set[Access]] = []
    for call in samples.calls:
        found = readable(samples, samples.arguments(call), trial.roles)
        places.append({*found.settings, *found.data})
        for access, value in found.settings.items():
            seen[access].add(source_of(value))
        for access in found.data:
            seen[access].add(UNREAD)
    for access in [each for each in seen if len(seen[each]) > 1 and _is_a_place(each)]:
        seen.update(_narrowed(trial, case, access, seen.pop(access)))
    for access in seen:
        place = access[:-1] if access[-1].startswith(QUESTION) else access
        seen[access] |= {ABSENT for each in places if place not in each}
    seen.update(_variables(trial, case))
    if not _is_public(trial.roles, seen):
        raise Unguardable("a patch would have to name a key that may be private")
    return {".".join(access): sorted(values) for access, values in seen.items()}


def _narrowed(trial: Trial, case: Case, access: Access, values: set[str]) -> Seen:
    """A value that varies, such as a step, is guarded only as far as the seam looks at it."""
    answers: Seen = defaultdict(set)
    is_number = False
    try:
        for call in trial.samples.calls:
            found = readable(trial.samples, trial.arguments_for(case, call), trial.roles)
            if access not in found.settings:
                continue
            value, heard = found.settings[access], dict[str, bool]()
            is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
            # No stand-in can see a test of identity, as flags, None and enums get.
            if not is_number and not hasattr(type(value), "__len__"):
                return {access: values}
            stand_in = eavesdropper(value, heard) if is_number else tripwire(access)
            with planted(found.roots, {access: stand_in}) as arguments:
                trial.call(arguments)
            for question, answer in heard.items():
                answers[(*access, QUESTION + question.replace(".", ","))].add(repr(answer))
    except (Tripped, Exception) as used:
        if is_number and len(values) > MOST_NUMBERS_SEEN:
            shown = ValuePath(access).shown()
            raise Unguardable(f"the seam also reads {shown}, which varies") from used
        return {access: values}
    return {access: {UNREAD}, **answers}


def _variables(trial: Trial, case: Case) -> Seen:
    arguments = trial.arguments_for(case)
    with outside_reads(trial.samples.reach) as seen, contextlib.suppress(Exception):
        trial.call(arguments)
    if seen.opened_a_file:
        raise Unguardable("the seam also reads a file")
    for name, value in seen.variables.items():
        is_number = re.fullmatch(r"-?\d*\.?\d+", value or "")
        if "." in name or not is_literal(name) or (has_private_parts(value) and not is_number):
            raise Unguardable("the seam also reads a variable whose text may be private")
    return {(ENVIRONMENT, name): {ascii(value)} for name, value in seen.variables.items()}


def _is_a_place(access: Access) -> bool:
    return access[-1] not in (LENGTH, KIND) and not access[-1].startswith((PRESENCE, QUESTION))


def _is_public(roles: Mapping[str, Access], guarded: Iterable[Access]) -> bool:
    """Whether a patch reaches all of these without naming a key that is the user's data."""
    places = [each if _is_a_place(each) else each[:-1] for each in guarded]
    places += [access for access in roles.values() if access[0] != LITERAL]
    return all(ValuePath(place).is_public() for place in places if place[0] != ENVIRONMENT)
