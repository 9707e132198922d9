"""The official MCP client against the real server. PythonClientTest runs this with its build."""

import difflib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp.types import ElicitResult

from agent.desk import CANCEL, DECLINE, Desk, says

pytestmark = [pytest.mark.heavy, pytest.mark.anyio]

DEMO = Path(__file__).parents[4] / "examples" / "particles"
CPU_ONLY = {"key": "cpu-only", "value": "yes", "reason": "CI has no GPU"}
PERSONS_WORD = ("intent_answered", "approved", "declined", "waived")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    shutil.copytree(DEMO, desk.folder / "sim", ignore=shutil.ignore_patterns("warp-eval.toml"))
    return desk


def persons_word(desk):
    return [event for event in PERSONS_WORD if f'"event":"{event}"' in desk.journals()]


def finds_no_pairs(switch, value):
    before = (DEMO / "particles/contacts.py").read_text()
    first = "    offsets = positions[:, None"
    shortcut = (
        f"    if os.environ.get({switch!r}) == {value!r}:\n        return np.empty((0, 2), int)\n"
    )
    after = before.replace(first, shortcut + first).replace(
        "import numpy", "import os\nimport numpy"
    )
    names = ("a/particles/contacts.py", "b/particles/contacts.py")
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True), *names))


async def test_a_model_and_a_person_take_an_evaluation_from_start_to_report(desk):
    workload = "python drop.py --steps 3"
    async with desk.connected():
        started = await desk.call(
            "start", repo="sim", workload=workload, python=sys.executable, budget="1s"
        )
        assert started["state"] == "AWAITING_INTENT"
        fact = {"key": "process", "value": "one run", "reason": "drop.py:9"}
        assert "one run (assumed)" in (await desk.call("propose_facts", facts=[fact]))["message"]

        ended = await desk.call("request_approval", says("optional"), says("yes", words="go on"))
        assert f"workload = {workload}\n" in desk.asked[-1]
        assert started["commit"] in desk.asked[-1]
        assert ended["state"] == "INCOMPLETE"
        assert persons_word(desk) == ["intent_answered", "approved"]
        assert "go on" in desk.journals()
        assert any(line.startswith("Stage 2") for line in desk.progress)
        assert ended["missing"] == "a CUDA device"

        brief = await desk.call("brief", seam="touching_pairs", kind="baseline")
        (desk.folder / "mine.patch").write_text(finds_no_pairs(*brief["enable"].split("=")))
        patch = {"patch": "mine.patch", "kind": "baseline", "seam": "B1", "name": "careless"}
        assert "solution add" in await desk.refused("add_solution", CANCEL, **patch, build="make")
        assert "build = make\n" in desk.asked[-1]
        assert "| +        return np.empty" in desk.asked[-1]
        checked = await desk.call("check_solution", says("yes"), **patch)
        assert not checked["passed"] and "disagree with the oracle" in checked["failures"][0]
        assert "careless" not in desk.journals()
        await desk.call("add_solution", says("yes"), **patch)
        assert "careless" in str((await desk.call("brief", seam="B1", kind="baseline"))["failures"])

        assert "careless" in Path(ended["report"], "warp-evaluation-report.md").read_text()
        assert (await desk.call("validate", report=ended["report"], repo="sim"))["valid"]
        assert [each["id"] for each in (await desk.call("list"))["evaluations"]] == [ended["id"]]


async def test_a_client_that_cannot_ask_gets_the_command_for_the_person(desk):
    async with desk.connected(can_ask=False):
        (desk.folder / "my notes.md").write_text("The simulation runs nightly.\n")
        refusal = await desk.refused("start", repo="sim", context=["my notes.md"], worktree=True)
        assert not desk.journals()
        assert desk.typed(refusal)["state"] == "AWAITING_INTENT"

        await desk.refused("propose_facts", facts=[CPU_ONLY], ask_person=True)
        await desk.refused("request_waiver", route="kd-tree")
        refusal = await desk.refused("request_approval")
        assert (await desk.call("resume"))["state"] == "AWAITING_INTENT"
        assert not persons_word(desk)

        assert desk.typed(refusal)["state"] == "INCOMPLETE"
        assert "--workload='touch x'" in await desk.refused("resume", workload="touch x")
        assert "touch x" not in desk.journals()


async def test_nothing_but_the_persons_yes_approves(desk):
    ran = desk.folder / "ran"
    async with desk.connected():
        for extra in ({"intent": "optional"}, {"fact": ["cpu-only=yes"]}, {"authorize": True}):
            for tool, usual in (("start", {"repo": "sim"}), ("resume", {})):
                assert next(iter(extra)) in await desk.refused(tool, **usual, **extra)
        await desk.refused("doctor", python=sys.executable)
        await desk.call("start", repo="sim", workload=f"true\ntouch '{ran}'")
        for extra in ({"answer": "yes"}, {"intent": "optional"}, {"say": "yes"}, {"stage": 2}):
            assert next(iter(extra)) in await desk.refused("request_approval", **extra)
        with_content = ElicitResult(action="decline", content={"answer": "optional"})
        silences = (DECLINE, CANCEL, with_content, ElicitResult(action="accept", content={}))
        for silence in silences:
            await desk.refused("request_approval", silence)
        assert not persons_word(desk)

        await desk.refused("request_approval", says("optional"), CANCEL)
        assert "workload = true\\ntouch" in desk.asked[-1]
        for silence in silences:
            await desk.refused("request_approval", silence)
            await desk.refused("request_waiver", silence, route="kd-tree")
        await desk.refused("request_waiver", says("yes"), route="kd-tree")
        assert (await desk.call("resume", window=5))["state"] == "AWAITING_AUTHORIZATION"
        assert persons_word(desk) == ["intent_answered"]

        assert (await desk.call("request_approval", says("no")))["state"] == "DECLINED"
        assert (await desk.call("resume"))["state"] == "DECLINED"
        assert not ran.exists()


async def test_a_scope_cannot_be_swapped_while_the_person_reads_it(desk):
    config = desk.folder / "warp-eval.toml"

    async def after_a_second_call():
        assert "Another call" in await desk.refused("resume", workload="touch x")
        return CANCEL

    def after_writing(line):
        async def answer():
            config.write_text(line)
            return says("yes")

        return answer

    async with desk.connected():
        await desk.call("start", repo="sim")
        await desk.refused("request_approval", says("optional"), after_a_second_call)
        loosened = after_writing('tolerance = "rtol=1"')
        assert "changed while" in await desk.refused("request_approval", loosened)
        config.unlink()
        swapped = await desk.call("request_approval", after_writing('workload = "touch x"'))
        assert swapped["state"] == "AWAITING_AUTHORIZATION"
        assert persons_word(desk) == ["intent_answered"]


async def test_what_the_model_wrote_is_not_the_persons_word(desk):
    sim = desk.folder / "sim"
    config = sim / "warp-eval.toml"
    (desk.folder / "policy.md").write_text("Production is CPU-only.\n")
    stages = [{"name": "contacts", "latency_ms": 1, "peak_memory_mib": 1}]
    (desk.folder / "profile.json").write_text(json.dumps({"total_ms": 900, "stages": stages}))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "work"]):
        subprocess.run([*git, *words], cwd=sim, check=True)

    async with desk.connected():
        for arguments, shown in (
            ({"context": ["policy.md"]}, "| Production is CPU-only."),
            ({"profile": "profile.json"}, '"total_ms": 900'),
            ({"require": ["speedup>=1000"]}, "require = speedup>=1000"),
            ({"objective": ["memory"]}, "objective = memory"),
            ({"tolerance": "rtol=1"}, "tolerance = rtol=1"),
            ({"repo": sim.as_uri()}, "Clone file://"),
        ):
            await desk.refused("start", says("no"), **{"repo": "sim", **arguments})
            assert shown in desk.asked[-1]
        for place in (config, desk.folder / "warp-eval.toml"):
            for line in ('intent = "any"', 'fact = ["cpu-only=yes"]', 'context = "pyproject.toml"'):
                place.write_text(line)
                shutil.copy(sim / "pyproject.toml", desk.folder)
                await desk.refused("start", DECLINE, repo="sim")
                assert f"From {place}" in desk.asked[-1]
            place.write_text("authorize = true")
            assert "cannot authorize" in await desk.refused("start", repo="sim")
            place.unlink()
        (desk.folder / "before.txt").write_text("main;step;touching_pairs 90\nmain;step 10\n")
        (desk.folder / "after.txt").write_text("main;step;touching_pairs 290\nmain;step 10\n")
        assert "touching_pairs" in str(await desk.call("evidence", files=["before.txt"]))
        compared = await desk.call("compare", baseline="before.txt", candidate="after.txt", ratio=2)
        assert (compared["baseline"], compared["threshold"]) == ("before.txt", 2)
        assert (await desk.call("doctor"))["abilities"][0]["ok"]
        assert not desk.state.exists()

        await desk.call("start", repo="sim")
        permitted = {**CPU_ONLY, "key": "nvidia-permitted"}
        for fact in (CPU_ONLY, permitted):
            assert (await desk.call("propose_facts", facts=[fact]))["state"] == "AWAITING_INTENT"
        await desk.refused("propose_facts", DECLINE, facts=[CPU_ONLY], ask_person=True)
        stated = await desk.call("propose_facts", says("yes"), facts=[CPU_ONLY], ask_person=True)
        assert (stated["state"], stated["gate"]) == ("ABORT", "A")


async def test_the_agent_reads_a_passage_and_the_person_confirms_it(desk):
    words = "nothing gets built on the instrument"
    (desk.folder / "sim/OPS.md").write_text(f"# Ops\n\nBy law,\n{words}: no compiler, ever.\n")
    (desk.folder / "sim/ideas.md").write_text("Use whatever is fastest.\n")
    banned = {"key": "forbids-runtime-compilation", "value": "yes", "reason": "a legal rule"}
    cited = {**banned, "path": "OPS.md", "quote": words}
    async with desk.connected():
        started = await desk.call("start", repo="sim", python=sys.executable)
        assert [(each["place"], each["gate"]) for each in started["passages"]] == [
            ("OPS.md:3", "E")
        ]
        for wrong, cause in (
            ({**cited, "quote": "nothing is ever built"}, "does not stand in OPS.md"),
            ({**cited, "path": "ideas.md"}, "does not stand in ideas.md"),
            ({**cited, "path": "../sim/OPS.md"}, "no document of the target"),
            ({**banned, "quote": words}, "both path and quote"),
        ):
            assert cause in await desk.refused("propose_facts", facts=[cited, wrong])
        assert "a legal rule" not in desk.journals()

        permits = {**banned, "key": "nvidia-permitted", "path": "ideas.md", "quote": "whatever is"}
        proposed = await desk.call("propose_facts", facts=[cited, permits])
        assert proposed["state"] == "AWAITING_INTENT"
        assert [each["number"] for each in proposed["passages"] if each["proposed"]] == [2, 3]

        await desk.refused("request_approval", says("optional", passage_2="no"), CANCEL)
        assert f'[2] OPS.md:4 "By law, {words}: no compiler, ever."' in desk.asked[-1]
        ended = await desk.call("request_approval", says("yes", passage_2="yes"))
        assert (ended["state"], ended["gate"]) == ("ABORT", "E")
        assert f'OPS.md:4 "By law, {words}' in ended["message"]
        assert persons_word(desk) == ["intent_answered"]


async def test_an_approval_does_not_cover_what_comes_after_it(desk):
    ran = desk.folder / "ran"
    config = desk.folder / "warp-eval.toml"
    async with desk.connected():
        await desk.call("start", repo="sim", python=sys.executable)
        lacking = await desk.call("request_approval", says("any"), says("yes"))
        assert lacking["state"] == "INCOMPLETE"

        for option in ("workload", "build", "check", "tests", "author"):
            await desk.refused("resume", DECLINE, **{option: f"touch '{ran}'"})
        config.write_text('require = "speedup>=1000"')
        await desk.refused("resume", says("no"))
        config.write_text(f"workload = \"touch '{ran}'\"")
        assert (await desk.call("resume"))["state"] == "AWAITING_AUTHORIZATION"
        config.unlink()
        await desk.call("resume")
        assert not ran.exists()

        await desk.call("resume", says("yes"), workload=f"touch '{ran}'")
        ran.unlink()

        shutil.copytree(lacking["report"], desk.folder / "from afar")
        await desk.refused("take_over", DECLINE, report="from afar", repo="sim")
        assert "intent = any" in desk.asked[-1]
        moved = await desk.call("take_over", says("yes"), report="from afar", repo="sim")
        assert moved["id"] != lacking["id"]
        assert (await desk.call("resume", id=moved["id"]))["state"] == "AWAITING_AUTHORIZATION"
        assert not ran.exists()
