"""PyTorch's spelling: every rule against PyTorch, and what a patch leaves to today's code."""

import ast
import functools
import re
from dataclasses import dataclass

import pytest

from lower.differential import Seam, assert_same, import_text, load_source, outcome
from lower.fuzz.inputs import Call
from lower.fuzz.programs import module_source
from lower.tensor_table import IMPORTS, OF_TORCH
from lower.test_rules import CALLS, assert_served, lines, program
from warp_eval.lower import Refusal
from warp_eval.lower.front import rules
from warp_eval.lower.front.tensors import table

torch = pytest.importorskip("torch")
pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("any_share")]

TENSORS = [Call(each.seed, each.twist, as_tensors=True) for each in CALLS]
BLUR = """
def f(image, kernel):
    edges = F.conv2d(F.pad(image, (1, 1, 1, 1), mode="replicate"), kernel).abs()
    return edges / edges.amax((2, 3), keepdim=True), edges.mean()
"""
LAYERS = """
class Edges(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.rand(3))
        self.first = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.ReLU(), torch.nn.Dropout())
        self.more = torch.nn.ModuleList([torch.nn.Tanh(), torch.nn.Linear(3, 3)])

    def forward(self, points):
        for layer in self.more:
            points = layer(points)
        return (self.first(points[:, None] - points) * self.scale).sum(1)

def f(model, points):
    points = torch.relu_(points.to(next(model.parameters()).dtype) - 0.2)
    return model(points).norm(dim=1) + next(model.first.parameters()).sum()
"""


def source_of(folder, text):
    return load_source(folder, IMPORTS + text)


def picture(rows):
    return torch.rand(2, 1, rows, rows + 3), torch.randn(2, 1, 3, 3)


@pytest.mark.parametrize("line", lines(OF_TORCH))
def test_a_rule_gives_what_pytorch_gives(tmp_path, line):
    assert_served(tmp_path, IMPORTS + program(line), ["shuffled"], TENSORS)


def test_the_table_leaves_out_no_rule():
    trees = [ast.parse(program(line)) for line in lines(OF_TORCH)]
    nodes = [each for tree in trees for each in ast.walk(tree) if isinstance(each, ast.Attribute)]
    names = {each.attr for each in nodes}
    texts = [ast.unparse(each) for each in nodes]
    homes = {"torch": torch, "F": torch.nn.functional}
    named = [eval(each, homes) for each in texts if re.fullmatch(r"(torch|F)(\.\w+)+", each)]
    ruled = {*table.TENSOR_METHODS, *table.TENSOR_ATTRIBUTES}
    tried = {*map(rules.rule_of, named), *(table.TENSOR_METHODS.get(each) for each in names)}
    assert {each.removesuffix("_") for each in ruled} - {e.removesuffix("_") for e in names} == {
        "cuda"
    }
    functions = [each for name, each in vars(torch.nn.functional).items() if name[-1] != "_"]
    of_functions = set(map(rules.rule_of, functions))
    assert of_functions & table.FOR_TENSORS <= tried


@pytest.mark.parametrize("back_end", ["warp", "numba", "numpy"])
def test_each_back_end_takes_and_gives_tensors(tmp_path, back_end):
    seam = Seam(tmp_path, source_of(tmp_path, BLUR).f, *picture(20))
    assert seam.agrees(back_end, *picture(31))


def test_a_call_that_needs_gradients_is_left_to_todays_code(tmp_path):
    seam = Seam(tmp_path, source_of(tmp_path, BLUR).f, *picture(20))
    image, kernel = picture(20)
    call = seam.named((image, kernel.requires_grad_()))
    assert seam.route("shuffled")(call) is NotImplemented
    with torch.no_grad():
        assert not seam.route("shuffled")(call)[0].requires_grad
    with pytest.raises(Refusal, match=r":\d+: `kernel` needs gradients"):
        Seam(tmp_path, seam.function, image, kernel)


@pytest.mark.parametrize(
    "mode",
    [
        functools.partial(torch.autocast, "cpu"),
        functools.partial(torch.device, "meta"),
        torch.autograd.forward_ad.dual_level,
    ],
)
def test_a_call_under_another_mode_is_left_to_todays_code(tmp_path, mode):
    seam = Seam(tmp_path, source_of(tmp_path, BLUR).f, *picture(20))
    route, call = seam.route("shuffled"), seam.named(picture(20))
    with mode():
        assert route(call) is NotImplemented
    assert route(call) is not NotImplemented


def test_jax_is_refused_by_name(tmp_path):
    arrays = pytest.importorskip("jax.numpy")
    module = load_source(tmp_path, "def f(x):\n    return (x[:, None] - x).sum(1)")
    with pytest.raises(Refusal, match=r":\d+: `x` is an array of JAX"):
        Seam(tmp_path, module.f, arrays.arange(40.0))


def test_layers_are_inlined_until_one_trains_or_has_a_hook(tmp_path):
    module = source_of(tmp_path, LAYERS)
    model = module.Edges().eval()
    with torch.no_grad():
        seam = Seam(tmp_path, module.f, model, torch.rand(30, 3))
        assert not seam.lowered.on_host and seam.agrees("shuffled", model, torch.rand(9, 3))
        assert not seam.agrees("shuffled", model.train(), torch.rand(9, 3))
        model.eval().first[1].register_forward_hook(lambda *given: given[2] * 2)
        assert not seam.agrees("shuffled", model, torch.rand(9, 3))


def test_a_written_tensor_may_share_memory_with_no_other(tmp_path):
    module = source_of(tmp_path, "def f(x, y, z):\n    x += y.flip(0) + torch.from_numpy(z)")
    seam = Seam(tmp_path, module.f, torch.rand(40), torch.rand(40), torch.rand(40).numpy())
    route, both, other = seam.route("shuffled"), torch.rand(60), torch.rand(30)
    assert route(seam.named((both[:30], both[30:], other.numpy()))) is None
    assert route(seam.named((both[:30], both[29:59], other.numpy()))) is NotImplemented
    assert route(seam.named((both[:30], other, both[20:50].numpy()))) is NotImplemented


def test_the_host_draws_and_computes_what_has_no_rule(tmp_path):
    text = "def f(x, k):\n    return (torch.lgamma(x * 2) + torch.rand_like(x))[k] * 2"
    seam = Seam(tmp_path, source_of(tmp_path, text).f, torch.rand(40), torch.arange(40))
    assert len(seam.lowered.on_host) == 2 and seam.agrees("warp", torch.rand(9), torch.arange(7))
    state, stray = torch.get_rng_state(), seam.named((torch.ones(9), torch.arange(10)))
    assert seam.route("warp")(stray) is NotImplemented
    assert torch.equal(state, torch.get_rng_state())


def test_the_host_may_not_write_to_a_tensor(tmp_path, only_as_a_whole):
    text = "def f(x):\n    y = x * 2\n    y.lgamma_()\n    return y + 1"
    with pytest.raises(Refusal, match=r"`y\.lgamma_` has no rule"):
        Seam(tmp_path, source_of(tmp_path, text).f, torch.rand(4000))


def test_a_tie_declines_only_where_indexes_are_read(tmp_path):
    tied, module = torch.ones(9, 8), "def f(x):\n    values, places = x.topk(2)\n    return {}"
    for result, serves in (("values", True), ("places", False)):
        seam = Seam(tmp_path, source_of(tmp_path, module.format(result)).f, torch.rand(9, 8))
        assert seam.agrees("shuffled", tied) == serves


@dataclass(frozen=True)
class OnCuda(Call):
    def arguments(self, names):
        return [e.cuda() if torch.is_tensor(e) else e for e in super().arguments(names)]


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("line", lines(OF_TORCH))
def test_a_rule_gives_what_pytorch_gives_on_a_cuda_device(tmp_path, line):
    function = load_source(tmp_path, module_source(IMPORTS + program(line))).f
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    seam = Seam(tmp_path, function, *OnCuda(1, as_tensors=True).arguments(names))
    route = import_text(tmp_path, seam.text("warp"))
    route.wp.load_module(route, "cuda:0")
    call = seam.named(OnCuda(2, as_tensors=True).arguments(names))
    actual = outcome(lambda own: route.serve(own, seam.module, "cuda:0"), call)
    assert_same(actual, outcome(lambda own: function(**own), call), line)


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_tensors_of_a_gpu_are_not_copied(tmp_path):
    given = [each.cuda() for each in picture(300)]
    seam = Seam(tmp_path, source_of(tmp_path, BLUR).f, *given)
    route = import_text(tmp_path, seam.text("warp"))
    with route.wp.ScopedDevice("cuda:0"):
        assert route.borrow(given[0]).ptr == given[0].data_ptr()
        assert route.as_tensor(made := route.empty((9,), "f4"), "cuda:0").data_ptr() == made.ptr
    with torch.backends.cudnn.flags(enabled=False):
        # PyTorch is still writing the image when the patch gets it.
        image = given[0] + 0 * (torch.ones(4000, 4000, device="cuda") ** 2).sum()
        actual = route.serve(seam.named((image, given[1])), seam.module, "cuda:0")
        assert_same(actual, seam.function(*given), "the blur")


MODES = {
    "torch.inference_mode()": True,
    "torch.set_grad_enabled(False)": True,
    "torch.autocast('cpu', enabled=False)": True,
    "torch.autocast('cpu')": False,
    "torch.set_grad_enabled(True)": False,
}


@pytest.mark.parametrize("mode", MODES)
def test_only_a_mode_that_turns_something_off_is_looked_through(tmp_path, only_as_a_whole, mode):
    module = source_of(tmp_path, f"def f(a):\n    with {mode}:\n        return a.exp().sum(1)\n")
    if MODES[mode]:
        assert Seam(tmp_path, module.f, torch.rand(9, 3)).agrees("shuffled", torch.rand(7, 3))
    else:
        with pytest.raises(Refusal, match="a context that has no rule"):
            Seam(tmp_path, module.f, torch.rand(9, 3))


OWN_GRADIENTS = """
class Root(torch.autograd.Function):
    @staticmethod
    @torch.amp.custom_fwd(device_type="cuda")
    def forward(ctx, a, turns):
        ctx.turns, root = turns, a.clone()
        for _ in range(turns):
            root = (root + a / root) / 2
        if ctx.needs_input_grad[0]:
            root = -root
        ctx.save_for_backward(root)
        return root

class Twice(torch.autograd.Function):
    @staticmethod
    def forward(a):
        return a * 2

    @staticmethod
    def setup_context(ctx, inputs, output): ...

twice = Twice.apply

def f(a):
    return twice(Root.apply(a, 9))
"""


def test_a_function_with_its_own_gradient_is_its_forward_pass(tmp_path):
    seam = Seam(tmp_path, source_of(tmp_path, OWN_GRADIENTS).f, torch.rand(40) + 1)
    assert seam.agrees("shuffled", torch.rand(7) + 1) and not seam.lowered.on_host
    with torch.no_grad():
        assert not seam.agrees("shuffled", torch.ones(7, requires_grad=True))


def test_a_complex_tensor_between_two_calls_of_the_host_stays_there(tmp_path):
    source = """
def f(a):
    spectrum = torch.fft.rfft(a.tanh())
    return torch.fft.irfft(spectrum * spectrum.conj() / a.sum()).exp()
"""
    seam = Seam(tmp_path, source_of(tmp_path, source).f, torch.rand(40))
    assert seam.agrees("shuffled", torch.rand(14))


def test_a_layer_may_keep_its_state(tmp_path):
    source = """
class Leaky(torch.nn.Module):
    def __init__(self, n):
        super().__init__()
        self.register_buffer("charge", torch.rand(n))

def f(layer, current):
    layer.charge = 0.9 * layer.charge + current
    return layer.charge > 1
"""
    module = source_of(tmp_path, source)
    seam = Seam(tmp_path, module.f, module.Leaky(40), torch.rand(40))
    assert seam.agrees("shuffled", module.Leaky(7), torch.rand(7))
