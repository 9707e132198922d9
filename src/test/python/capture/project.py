"""A small target on disk, run and questioned the way that the engine does it."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

from harness.children import SCRIPTS, child_env

RECIPES = SCRIPTS.parent / "templates" / "recipes"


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

    def run(self, mode, *arguments):
        """The tallies of the process that made the most calls."""
        self.runs += 1
        self.observations = self.folder / f"run{self.runs}"
        self.observations.mkdir()
        request = self.folder / "request.json"
        where = {"root": str(self.root), "observations": str(self.observations)}
        request.write_text(json.dumps({"mode": mode, "seams": self.sites, **where}))
        env = child_env(WARP_EVAL_PASS=str(request))
        env["PYTHONPATH"] = f"{SCRIPTS}/warp_eval/capture/startup:{env['PYTHONPATH']}"
        self.output = self.python(arguments or ["main.py"], env)
        seen = [json.loads(file.read_text()) for file in self.observations.glob("*.json")]
        return max(
            (each["seams"] for each in seen), key=lambda s: sum(t["calls"] for t in s.values())
        )

    def ask(self, operation, method="pickle", **request):
        request |= {"operation": operation, "root": str(self.root), "method": method}
        request_file, reply = self.folder / "request.json", self.folder / "reply.json"
        request_file.write_text(json.dumps({"store": self.sites[0]["store"], **request}))
        self.python(["-m", "warp_eval", request_file, reply], child_env())
        return json.loads(reply.read_text())

    def fit(self, recipe, tolerance=None):
        self.run("capture")
        return self.ask("bind", recipes=[str(RECIPES / recipe)], tolerance=tolerance)["fit"]

    def python(self, arguments, env):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=self.root, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def stored(self):
        return sorted(file.name for file in Path(self.sites[0]["store"]).glob("*.result"))
