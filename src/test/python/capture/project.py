"""A small target on disk, run and questioned the way that the engine does it."""

import json
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

from harness.children import SCRIPTS, child_env

RECIPES = SCRIPTS.parent / "templates" / "recipes"
TODAY = {"oracle": None, "trusts_recipe": False}
BIND_EACH = """
import json, sys
from warp_eval.operations import bind
print(json.dumps([bind.answer(request) for request in json.loads(sys.argv[1])]))
"""


class Project:
    def __init__(self, folder, files, *seams):
        self.folder, self.root, self.runs = folder, folder / "root", 0
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(textwrap.dedent(text))
        self.sites = [self.site(seam) for seam in seams]

    def site(self, seam):
        path, symbol = seam.split("::")
        lines = (self.root / path).read_text().splitlines()
        line = max(n for n, text in enumerate(lines, 1) if f"def {symbol.split('.')[-1]}(" in text)
        store = str(self.folder / "captures" / symbol)
        return {"id": symbol, "path": path, "symbol": symbol, "line": line, "store": store}

    def run(self, mode, *arguments, command=None, seams=None, window=None, **settings):
        """The tallies of the process that made the most calls. `self.reply` holds the rest."""
        self.runs += 1
        self.observations = self.folder / f"run{self.runs}"
        self.observations.mkdir()
        request, reply = self.folder / "request.json", self.folder / "reply.json"
        whole = {
            "mode": mode,
            "command": command or shlex.join([sys.executable, *(arguments or ["main.py"])]),
            "root": str(self.root),
            "observations": str(self.observations),
            "seams": [site for site in self.sites if seams is None or site["id"] in seams],
            "scope": self.sites,
            "window": window,
        }
        request.write_text(json.dumps({**whole, **settings}))
        env = child_env()
        env["PYTHONPATH"] = f"{SCRIPTS}/warp_eval/profile/startup:{env['PYTHONPATH']}"
        self.output = self.python(["-S", "-m", "warp_eval.profile.supervisor", request, reply], env)
        self.reply = json.loads(reply.read_text())
        seen = [process["seams"] for process in self.reply["processes"]]
        return max(seen, key=lambda seams: sum(tally["calls"] for tally in seams.values()))

    def total(self, seam, field="calls"):
        """Over all processes of the last run."""
        return sum(process["seams"][seam][field] for process in self.reply["processes"])

    def notes(self, seam, name):
        return {process["seams"][seam][name] for process in self.reply["processes"]} - {None}

    def ask(self, operation, method="pickle", env=None, **request):
        request |= {"operation": operation, "root": str(self.root), "method": method}
        request_file, reply = self.folder / "request.json", self.folder / "reply.json"
        request_file.write_text(json.dumps({"store": self.sites[0]["store"], **request}))
        self.python(["-m", "warp_eval", request_file, reply], env or child_env())
        return json.loads(reply.read_text())

    def fit(self, recipe, tolerance=None):
        self.run("capture")
        return self.ask("bind", recipes=[str(RECIPES / recipe)], tolerance=tolerance, **TODAY)[
            "fit"
        ]

    def bind_each(self, recipes):
        """Captures all seams in one run, and gives each one's reply from one more process."""
        self.run("capture")
        request = {"root": str(self.root), "method": "pickle", "tolerance": None, **TODAY}
        request["recipes"] = list(map(str, recipes))
        requests = json.dumps([{**request, "store": site["store"]} for site in self.sites])
        return json.loads(self.python(["-c", BIND_EACH, requests], child_env()))

    def python(self, arguments, env):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=self.root, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def stored(self):
        return sorted(file.name for file in Path(self.sites[0]["store"]).glob("*.result"))
