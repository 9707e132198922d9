"""A model's connection to `warp-eval mcp`, with a scripted person behind it."""

import json
import os
import shlex
import subprocess
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

COMMAND = json.loads(os.environ["WARP_EVAL_COMMAND"])
DECLINE = ElicitResult(action="decline")
CANCEL = ElicitResult(action="cancel")


def says(answer, **more):
    return ElicitResult(action="accept", content={"answer": answer, **more})


class Desk:
    def __init__(self, root):
        self.folder = root / "my work"
        self.folder.mkdir()
        self.state = root / "state folder"
        self.environment = {
            **os.environ,
            "WARP_EVAL_HOME": str(self.state),
            "GPU_LOCK": str(root / "gpu.lock"),
            "CUDA_VISIBLE_DEVICES": "",
        }
        self.answers = []
        self.asked = []
        self.progress = []
        self.client = None

    @asynccontextmanager
    async def connected(self, *, can_ask=True):
        server = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=self.environment, cwd=self.folder
        )
        async with Client(server, elicitation_callback=self._person if can_ask else None) as client:
            self.client = client
            yield self

    async def _person(self, _context, question):
        self.asked.append(question.message)
        answer = self.answers.pop(0)
        return await answer() if callable(answer) else answer

    async def _note(self, _step, _total, message):
        self.progress.append(message)

    async def _call(self, tool, answers, arguments):
        expected = len(self.asked) + len(answers)
        self.answers.extend(answers)
        result = await self.client.call_tool(tool, arguments, progress_callback=self._note)
        assert len(self.asked) == expected, (result.content, self.asked[-1:])
        return result

    async def call(self, tool, *answers, **arguments):
        """The result of a call in which the person is asked once for each answer."""
        result = await self._call(tool, answers, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def refused(self, tool, *answers, **arguments):
        result = await self._call(tool, answers, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    def journals(self):
        return "".join(path.read_text() for path in self.state.glob("evaluations/*/journal.jsonl"))

    def typed(self, refusal):
        """The person pastes the command that ends a refusal into a terminal somewhere else."""
        line = f'warp-eval() {{ {shlex.join(COMMAND)} "$@" --json; }}; {refusal.splitlines()[-1]}'
        environment = {k: v for k, v in self.environment.items() if k != "WARP_EVAL_HOME"}
        shown = subprocess.check_output(
            ["bash", "-c", line], env=environment, cwd=self.state.parent
        )
        return json.loads(shown)
