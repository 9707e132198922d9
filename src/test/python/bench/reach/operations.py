"""The product's Python operations on one seam, each in a process of its own, as the engine asks."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from reach import workload

SCRIPTS = Path(__file__).resolve().parents[5] / "scripts"
PRETEND_DEVICE = Path(__file__).resolve().parents[2] / "cuda_double"
COPY_METHODS = ("pickle", "deepcopy", "copy")
LIMIT_S = 600


class Missed(Exception):
    """Why a function does not count."""


class Operations:
    def __init__(self, seam, root, folder, on_gpu):
        self.seam, self.root, self.folder, self.on_gpu = seam, root, folder, on_gpu
        self.device = [] if on_gpu else [PRETEND_DEVICE]
        self.store, self.method = str(folder / "captures"), None
        self.site = {"path": seam.path, "symbol": seam.symbol, "line": self._line()}
        words = f"{Path(seam.path).stem}_{seam.symbol}".upper()
        self.switch = re.sub("[^A-Z0-9]+", "_", words).strip("_") + "_ROUTE"

    def _line(self):
        node = ast.parse((self.root / self.seam.path).read_bytes())
        for name in self.seam.symbol.split("."):
            node = [each for each in node.body if getattr(each, "name", "") == name][-1]
        return node.lineno

    def capture(self, calls):
        """Runs the workload, and gives the number of calls that it made."""
        script, observations = self.folder / "workload.py", self.folder / "observations"
        script.write_text(workload.script(self.seam, calls))
        observations.mkdir()
        sites = [{**self.site, "id": self.seam.name, "store": self.store}]
        request = {
            "mode": "capture",
            "command": shlex.join([sys.executable, str(script)]),
            "root": str(self.root),
        }
        request |= {
            "observations": str(observations),
            "seams": sites,
            "scope": sites,
            "window": None,
        }
        startup = SCRIPTS / "warp_eval/profile/startup"
        reply = self._python(
            ["-S", "-m", "warp_eval.profile.supervisor"],
            "capture",
            request,
            [startup, SCRIPTS, self.root],
        )
        return max(each["seams"][self.seam.name]["calls"] for each in reply["processes"])

    def replay(self):
        """Settles on the first way of copying under which the calls repeat."""
        problems = []
        for self.method in COPY_METHODS:
            try:
                reply = self.ask("replay")
            except Missed as crash:
                reply = {"problem": str(crash)}
            if not reply["problem"]:
                return reply
            problems.append(reply["problem"])
        raise Missed("the calls of {path}:{line} do not replay: ".format(**self.site) + problems[0])

    def patched(self, source, edit=lambda text: text):
        """A scratch copy with a Warp patch, and its route's file, whose text `edit` changes."""
        copy, package = self.folder / "patched", self.seam.path.split("/")[0]
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root / package, copy / package)
        for other in self.root.iterdir():
            if other.name != package:
                (copy / other.name).symlink_to(other)
        route = {"variable": self.switch, "route": "warp", "title": "Warp", "on_warp": True}
        reply = self.ask("patch", folder=str(copy), seam=self.site, route=route, source=source)
        file = Path(self.seam.path).with_name(reply["route_file"])
        (copy / file).write_text(edit((copy / file).read_text()))
        return copy, str(file)

    def ask(self, operation, copy=None, variables=None, **request):
        root = copy or self.root
        path = [*self.device, SCRIPTS, copy] if copy else [SCRIPTS, root]
        request |= {
            "operation": operation,
            "root": str(root),
            "store": self.store,
            "method": self.method,
        }
        return self._python(["-m", "warp_eval"], operation, request, path, variables)

    def _python(self, words, operation, request, path, variables=None):
        """It runs in the last folder of `path`."""
        number = len(list(self.folder.glob("*-request.json")))
        asked, reply, log = (
            self.folder / f"{number:02}-{operation}-{end}"
            for end in ("request.json", "reply.json", "log.txt")
        )
        asked.write_text(json.dumps(request))
        environment = {
            **os.environ,
            **(variables or {}),
            "PYTHONPATH": os.pathsep.join(map(str, path)),
        }
        try:
            with log.open("w") as output:
                command = [sys.executable, *words, asked, reply]
                done = subprocess.run(
                    command,
                    cwd=path[-1],
                    env=environment,
                    stdout=output,
                    stderr=output,
                    timeout=LIMIT_S,
                )
        except subprocess.TimeoutExpired:
            raise Missed(f"`{operation}` took over {LIMIT_S} s") from None
        said = log.read_text(errors="replace").strip().rpartition("\n")[2]
        if done.returncode and operation == "capture":
            raise Missed(f"its workload fails here: {said}")
        if not reply.exists():
            raise Missed(f"`{operation}` ended with status {done.returncode}: {said}")
        return json.loads(reply.read_text())
