"""Takes one function from its capture to an audited Warp patch, in the engine's order.

A patch wants a CUDA device, so without `on_gpu` it gets the tests' pretend one, which runs its
kernels on Warp's CPU back end. The whole run and the package's own tests are left out.
"""

import json
import shutil

from reach import judge
from reach.calls.common import CALLS_AT_SCALE
from reach.operations import SCRIPTS, Missed, Operations
from reach.tolerance import default_rtol

RECIPES = sorted(each.parent for each in SCRIPTS.parent.glob("templates/recipes/*/recipe.json"))
ALL_CASES = ["real", "made up", "edge"]
BY_RECIPE, BY_COMPILER = "a recipe", "the compiler"
BY_TRUSTED_RECIPE = "a recipe under `--oracle recipe`"


def author_of_patch(seam, root, folder, on_gpu):
    """Who wrote a patch that passed, and a remark. `Missed` if there is none."""
    operations = Operations(seam, root, folder, on_gpu)
    made = operations.capture(CALLS_AT_SCALE)
    capture = operations.replay()
    trial = Trial(operations, capture, made)
    fit = None if capture["writes_arguments"] else trial.fit(trusted=False)
    agrees = fit and not fit["wrong"] and not fit["disputes"]
    ways = [(BY_COMPILER, lambda each: each.by_compiler(fit))]
    if agrees:
        ways.insert(0, (BY_RECIPE, lambda each: each.by_recipe(fit, trusted=False)))
    elif fit and not fit["wrong"]:
        ways.append(
            (BY_TRUSTED_RECIPE, lambda each: each.by_recipe(trial.fit(trusted=True), trusted=True))
        )
    reasons = []
    for author, way in ways:
        try:
            remark = way(trial)
            if not trial.has_both_sizes():
                way(trial.at_larger_size())
            return author, remark
        except Missed as reason:
            reasons.append(f"{author}: {reason}")
    raise Missed("; ".join(reasons))


class Trial:
    def __init__(self, operations, capture, calls_made, lowering=None):
        self.operations, self.capture, self.lowering = operations, capture, lowering
        self.smaller_calls = calls_made * CALLS_AT_SCALE[0] / sum(CALLS_AT_SCALE)

    def has_both_sizes(self):
        """A capture goes by the sizes of the arguments, where a number may set the work."""
        return min(self.capture["calls"]) < self.smaller_calls <= max(self.capture["calls"])

    def at_larger_size(self):
        """For the same patch, on a capture of the larger calls alone."""
        ours = self.operations
        operations = Operations(ours.seam, ours.root, ours.folder / "larger", ours.on_gpu)
        shutil.rmtree(operations.folder, ignore_errors=True)
        operations.folder.mkdir()
        made = operations.capture((0, CALLS_AT_SCALE[1]))
        return Trial(operations, operations.replay(), made, self.lowering)

    def fit(self, trusted):
        recipes = list(map(str, RECIPES))
        return self.operations.ask(
            "bind", recipes=recipes, tolerance=None, trusts_recipe=trusted, oracle=None
        )["fit"]

    def by_recipe(self, fit, trusted):
        if not fit:
            raise Missed("it does not fit")
        folder = next(each for each in RECIPES if each.name == fit["recipe"])
        recipe = json.loads((folder / "recipe.json").read_text())
        route = next(each for each in recipe["routes"] if each["name"] == "warp")
        binding = {"recipe": str(folder), "roles": fit["roles"], "options": fit["options"]}
        terms = self._terms("rulings", **fit["tolerance"], scaled=False)
        terms |= {"binding": binding, "trusts_recipe": trusted}
        today = self._audit(terms, "score itself" if trusted else "record")
        source = {"kind": "recipe", "file": str(folder / route["file"]), "binding": fit}
        source |= {"entry": recipe["entry"], "requires": route["requires"]}
        self._prove(
            terms,
            today,
            source,
            lambda text: text.replace(route["mutant"]["find"], route["mutant"]["replace"]),
        )
        return fit["recipe"]

    def by_compiler(self, fit):
        if self.lowering is None:
            folder = self.operations.folder / "lowered"
            folder.mkdir()
            self.lowering = folder, self.operations.ask("lower", folder=str(folder))
        folder, lowering = self.lowering
        if refusal := lowering["refusal"]:
            raise Missed("{path}:{line}: {reason}".format(**refusal))
        terms, today = self._todays_contract(lowering["loop_state"])
        source = {"kind": "module", "file": str(folder / "warp.py")}
        self._prove(terms, today, source, lambda _: (folder / "warp-mutant.py").read_text())
        # The engine stops at a recipe's near miss until the user says which of the two is right.
        asks = ", with the function itself as `--oracle`" if fit and fit["wrong"] else ""
        return f"{lowering['share']:.0%} lowered{asks}"

    def _todays_contract(self, loop_state):
        """As `Oracles.java` makes it for a seam without a recipe."""
        terms = {**self._terms("reference", 0.0, 0.0), "loop_state": loop_state}
        traits = self._audit(terms, "record")["traits"]
        rtol = default_rtol(traits["dtypes"], [each["dtype"] for each in traits["arrays"]])
        terms["tolerance"]["rtol"] = rtol
        today = self._audit(terms, "score itself")
        spread = max(each["max_error"] for each in judge.real(today))
        if spread and any(each["wrong"] for each in judge.real(today)):
            terms["tolerance"]["atol"] = 2 * spread
            today = self._audit(terms, "score itself")
        if not all(map(judge.is_right, judge.real(today))):
            raise Missed("today's code does not repeat its own answers")
        if not any(each["mutant_caught"] for each in today["cases"]):
            raise Missed("its outputs are so sensitive, or so few, that wrong ones would pass")
        return terms, today

    def _prove(self, terms, today, source, break_it):
        is_recipe = source["kind"] == "recipe"
        scores = self._patch_scores(terms, self.operations.patched(source), ALL_CASES)
        if fault := next(judge.faults(today, scores, is_recipe), None):
            raise Missed(f"its patch fails on {fault}")
        if scores["devices"] != ["cuda:0"]:
            raise Missed(f"its patch launched kernels on {scores['devices']}")
        broken = self.operations.patched(source, break_it)
        everywhere = not is_recipe and today["traits"].get("sensitive")
        spoiling = {"WARP_EVAL_SPOIL_ALL": "1"} if everywhere else {}
        rounds = [["made up"]] if is_recipe else [["real"], ["real", "made up"]]
        if not any(
            judge.regresses(today, self._patch_scores(terms, broken, cases, **spoiling))
            for cases in rounds
        ):
            raise Missed("the checks also pass its mutant")

    def _terms(self, reference, rtol, atol, scaled=True):
        tolerance = {"rtol": rtol, "atol": max(atol, self.capture["spread"]), "scaled": scaled}
        terms = {"reference": str(self.operations.folder / reference), "tolerance": tolerance}
        terms |= {"seed": 0, "oracle": None, "binding": None, "trusts_recipe": False}
        terms |= {"loop_state": [], "traced": [], "without_warp": False, "spoiling": []}
        return {**terms, "route": None, "cases": ALL_CASES}

    def _patch_scores(self, terms, patched, cases, **variables):
        copy, file = patched
        variables[self.operations.switch] = "warp"
        terms = {**terms, "cases": cases, "route": {"path": file, "entry": "serve"}}
        return self._audit(terms, "score", copy, variables)

    def _audit(self, terms, task, copy=None, variables=None):
        return self.operations.ask("audit", copy, variables, task=task, **terms)
