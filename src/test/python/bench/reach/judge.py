"""Holds a patch's audit against that of today's code, by the rules of `AuditJudge.java`."""


def is_right(case):
    return not (case["error"] or case["wrong"])


def real(scores):
    return [each for each in scores["cases"] if each["kind"] == "real"]


def faults(today, patch, own_algorithm):
    for ours, theirs in _paired(today, patch):
        fault = _fault(ours, theirs, own_algorithm) if theirs else "today's code had no such case"
        if fault:
            yield f"{ours['name']}: {fault}"


def regresses(today, patch):
    return any(_gains(theirs, ours) for ours, theirs in _paired(today, patch) if theirs)


def _paired(today, patch):
    by_name = {each["name"]: each for each in today["cases"]}
    for ours in patch["cases"]:
        yield (
            ours,
            by_name.get(ours["name"], real(today)[-1] if ours["kind"] == "repeated" else None),
        )


def _gains(side, other):
    """Whether it has an output right that the other has not."""
    if side["error"]:
        return False
    if other["error"]:
        return side["outputs"] > len(side["wrong"])
    return bool({*other["wrong"]} - {*side["wrong"]})


def _fault(ours, theirs, own_algorithm):
    is_real = ours["kind"] == "real"
    if error := ours["error"]:
        return None if (theirs["error"] or "").split(":")[0] == error.split(":")[0] else error
    if not ours["served"]:
        return "the patch handed a real call to today's code" if is_real else None
    inherited = not (own_algorithm or is_real or theirs["error"] or _gains(theirs, ours))
    if ours["wrong"] and not inherited:
        return f"{len(ours['wrong'])} of {ours['outputs']} outputs are wrong, in {ours['where']}"
    if ours["departs"]:
        return "its values, order or ties are not today's"
    if ours["mutated"] and not theirs["mutated"]:
        return "it changed its inputs"
    if is_right(theirs) and ours["layout"] != theirs["layout"]:
        return f"its types differ in {sorted({*ours['layout']} ^ {*theirs['layout']})}"
    return None
