"""The operation `patch`. It reads the seam's file, and runs nothing of the target."""

from __future__ import annotations

import ast
from pathlib import Path

from warp_eval.capture.store import Store
from warp_eval.messages import PatchReply, PatchRequest, RouteSource
from warp_eval.patch.adapter import Adapter
from warp_eval.patch.literals import literal
from warp_eval.patch.serial_setting import serial_default, serial_value, tree_query
from warp_eval.patch.skeleton import skeleton
from warp_eval.patch.standalone import PARTS, read_module, standalone
from warp_eval.patch.switch import Switch
from warp_eval.target.seam_file import SeamFile

COMPILERS = {"torch-compile": "torch_compile", "jax-jit": "jax_jit", "numba": "numba_njit"}


def answer(request: PatchRequest) -> PatchReply:
    """Changes the seam's file in `folder`, and writes the new ones beside it."""
    seam, route = request["seam"], request["route"]
    path = Path(request["folder"]) / seam["path"]
    file = SeamFile(path.read_bytes(), seam["symbol"], seam["line"], seam["path"])
    in_package = Store(Path(request["store"])).origin().in_package
    switch = Switch(symbol=seam["symbol"], in_package=in_package, **route)
    modules = _modules(request["source"], file, switch)
    if modules:
        file.add_import(switch.import_statement())
        path.write_bytes(file.content())
    for name, source in modules.items():
        path.with_name(f"{name}.py").write_bytes(source.encode())
    route_module = switch.route_module()
    return {"route_file": f"{route_module}.py" if route_module in modules else None}


def _modules(source: RouteSource, file: SeamFile, switch: Switch) -> dict[str, str]:
    """By name. Empty if a setting is in no form that can be edited."""
    if source["kind"] == "threads":
        return _threads(source["setting"], source["line"] + file.moved, file, switch)
    if source["kind"] == "module":
        route = Path(source["file"]).read_bytes().decode()
    elif source["kind"] == "skeleton":
        route = skeleton(switch.symbol, switch.on_warp)
    elif source["kind"] == "recipe":
        adapter = Adapter(source["binding"], source["entry"], source["requires"], switch.on_warp)
        route = adapter.fitted(Path(source["file"]))
    else:
        constants = {"DTYPES": literal(source["dtypes"])} if switch.route == "numba" else {}
        route = _built_in(COMPILERS[switch.route], constants)
    return _behind_decorator(route, file, switch)


def _behind_decorator(route: str, file: SeamFile, switch: Switch) -> dict[str, str]:
    file.decorate(switch.function())
    return {
        switch.route_module(): route,
        switch.module(): switch.around_function(
            route, file.seam.args, bool(file.inner_decorators())
        ),
    }


def _built_in(part: str, constants: dict[str, str]) -> str:
    module = read_module(PARTS / f"{part}.py")
    for name, value in constants.items():
        module.assign(name, value)
    return standalone([module])


def _threads(name: str | None, line: int, file: SeamFile, switch: Switch) -> dict[str, str]:
    if name and (default := serial_default(file.seam, name)):
        constants = {"PARAMETER": literal(name), "SERIAL": ast.unparse(default)}
        return _behind_decorator(_built_in("threads", constants), file, switch)
    node = serial_value(file.seam, name, line) if name else tree_query(file.seam, line)
    if node is None:
        return {}
    file.pass_through(node, switch.function())
    return {switch.module(): switch.around_expression("all_cores" if name else "on_all_cores")}
