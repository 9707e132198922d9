"""The engine's requests and the replies to them. `schemas/operations/` checks each as it passes."""

from __future__ import annotations

from typing import Any, Literal, TypedDict, Union


class CapturedCalls(TypedDict):
    root: str
    store: str
    method: str


class NamedFunction(TypedDict):
    path: str
    symbol: str


class Tolerance(TypedDict):
    rtol: float
    atol: float


class Closeness(Tolerance):
    scaled: bool


class Terms(CapturedCalls):
    """What says that an outcome is right."""

    seed: int
    reference: str
    oracle: NamedFunction | None
    binding: dict[str, Any] | None
    trusts_recipe: bool
    tolerance: Closeness
    loop_state: list[str]


class InterpreterRequest(TypedDict):
    pass


class InterpreterReply(TypedDict):
    env: dict[str, Any]
    packages: dict[str, str]
    platform: str


class GpuRequest(TypedDict):
    device: str


class GpuReply(TypedDict):
    cuda: str | None
    capability: str | None


class DeviceRequest(TypedDict):
    device: str


class DeviceReply(TypedDict, total=False):
    device: dict[str, str] | None
    problem: str | None
    free_bytes: int
    total_bytes: int


class ReplayRequest(CapturedCalls):
    pass


class ReplayReply(TypedDict, total=False):
    problem: str | None
    calls: list[int]
    arguments: str
    result: str
    writes_arguments: bool
    spread: float | None
    written: list[str]
    consecutive: int
    sizes: list[dict[str, Any]]
    forgets: bool


class BindRequest(CapturedCalls):
    recipes: list[str]
    tolerance: Tolerance | None
    trusts_recipe: bool
    oracle: NamedFunction | None


class BindReply(TypedDict):
    fit: dict[str, Any] | None
    reasons: dict[str, str]
    cut_short: list[str]


class LowerRequest(CapturedCalls):
    folder: str


class Remark(TypedDict):
    path: str
    line: int
    reason: str


class Printed(TypedDict):
    refusal: Remark | None
    fault: str


class LowerReply(TypedDict):
    refusal: Remark | None
    on_host: list[Remark]
    share: float
    part: str | None
    loop_state: list[str]
    axes: list[dict[str, Any]]
    back_ends: dict[str, Printed]
    tensors: bool


class CompileRequest(TypedDict):
    file: str
    folder: str
    architecture: int


class CompileReply(TypedDict):
    ptx_bytes: int
    cubin_bytes: int
    kernels: int
    problem: str | None


class PreflightRequest(TypedDict):
    root: str
    store: str
    files: list[str]
    modules: list[str]
    folder: str
    architecture: int | None


class PreflightReply(TypedDict):
    problem: str | None


class Place(NamedFunction):
    line: int


class Switching(TypedDict):
    variable: str
    route: str
    title: str
    on_warp: bool


class FromModule(TypedDict):
    kind: Literal["module"]
    file: str


class FromRecipe(TypedDict):
    kind: Literal["recipe"]
    file: str
    entry: str
    requires: str
    binding: dict[str, Any]


class UnderCompiler(TypedDict):
    kind: Literal["compiler"]
    dtypes: list[str]


class OnThreads(TypedDict):
    kind: Literal["threads"]
    setting: str | None
    line: int


class Empty(TypedDict):
    kind: Literal["skeleton"]


RouteSource = Union[FromModule, FromRecipe, UnderCompiler, OnThreads, Empty]


class PatchRequest(TypedDict):
    folder: str
    store: str
    seam: Place
    route: Switching
    source: RouteSource


class PatchReply(TypedDict):
    route_file: str | None


class Watched(TypedDict):
    path: str
    entry: str


class AuditRequest(Terms):
    task: Literal["record", "score", "score itself", "score without kernels", "repeat"]
    cases: list[Literal["real", "made up", "settings", "edge"]]
    route: Watched | None
    traced: list[str]
    without_warp: bool
    skip_note: str | None
    spoiling: list[dict[str, Any]]


class LiveAudit(AuditRequest):
    calls: int
    reply: str


class AuditReply(TypedDict, total=False):
    cases: list[dict[str, Any]]
    launches: int
    devices: list[str]
    packages: list[str]
    traits: dict[str, Any]
    shortcut: str | None
    spoilt_by: dict[str, Any]


class KeptRun(Terms):
    folder: str
    keeps_results: bool
    calls: int
    seconds_a_call: float


class Witness(KeptRun, total=False):
    limited: bool
    skip_note: str | None


class Variation(Witness):
    variation: int
    gently: bool
    absent: bool


class RunsRequest(KeptRun):
    today: list[str]
    patched: str | None
    spread: bool
    ordered: bool
    sensitive: bool


class RunsReply(TypedDict):
    coverage: dict[str, Any] | None
    departures: list[str]
    calls: int
    wrong_calls: list[str]


class Subject(TypedDict):
    """What one record is of. `runs` are the files that hold the replies of its passes."""

    case: str
    samples_s: list[float]
    peak_bytes: int | None
    env: dict[str, Any]
    runs: list[str]
    role: Literal["whole", "part", "warp"]
    gpu: dict[str, str] | None
    phases_s: dict[str, list[float]]
    details: dict[str, Any]


class RecordsRequest(TypedDict):
    subjects: list[Subject]


class RecordsReply(TypedDict):
    records: list[dict[str, Any]]


class TrialRequest(TypedDict):
    kind: str
    source: str
    folder: str
    device: str
    architecture: int


class TrialReply(TypedDict):
    summary: str
    faults: list[str]
    figures: dict[str, Any]
    skipped: bool


class Site(Place):
    id: str
    store: str


class Visitor(TypedDict):
    module: str
    request: LiveAudit | Variation | Witness


class WorkloadRequest(TypedDict):
    mode: Literal["sample", "capture", "census", "time", "floor", "visit"]
    command: str
    scratch: str
    root: str
    observations: str
    seams: list[Site]
    scope: list[Site]
    window: int | None
    visitor: Visitor | None
    results: dict[str, Any] | None


class WorkloadReply(TypedDict):
    seconds: float
    unobserved_s: float
    window_closed: bool
    peak_bytes: int | None
    device: dict[str, Any] | None
    processes: list[dict[str, Any]]
    stacks: list[dict[str, Any]]
