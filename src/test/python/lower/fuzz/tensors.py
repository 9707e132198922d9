"""Random programs over PyTorch's tensors, in the notation of operators.py.

A scalar is a Python number or a tensor without axes, so its templates suit both. PyTorch's
promotion makes the kinds f and h mean only some floating type.
"""

from lower.fuzz.expressions import Variable, size_of, table
from lower.fuzz.operators import OperatorWriter

DTYPES = {"f": "torch.float64", "h": "torch.float32", "i": "torch.int64", "j": "q.dtype"}
DTYPES["b"] = "torch.bool"
LITERALS = {
    "f": ["0.5", "2.0", "-1.25", "0.0", "1.0", "0.25"],
    "h": ["torch.tensor(0.5)", "-2.0"],
    "i": ["0", "1", "2", "3", "-1", "n"],
    "j": ["q[0]"],
    "b": ["True", "False"],
}
ANY_SHAPE = table(
    f="""{f} + {~f}; {~f} + {f}; {f} - {~f}; {~f} - {f}; {f} * {~f}; 0.5 * {f}; {f} / 4; -{f};
    {f} + {~i}; {f} * {~b}; {f} / {~f}; {f} ** 2; {f} ** 3; abs({f}); {f} % 1.5; {f} // 0.75;
    {f} + {~h}""",
    h="{h} + {~h}; {h} * {~h}; {h} * 0.5; {h} - 1; abs({h}); -{h}; {i} * 0.5; {i} / 2; {j} / 4",
    i="""{i} + {~i}; {i} - {~i}; {i} * {~i}; 2 * {i}; {i} // 2; {i} % 3; {i} // -2; {i} % {~i};
    -{i}; abs({i}); {i} & 5; {i} ^ {~i}; {i} >> 1; {i} << 2; {i} ** 2; {i} + {~b}; {b} * 1; ~{i}""",
    j="{j} + {~j}; {j} * {~j}; {j} // 2; {j} % 3; {j} * 50; {j} - 1; abs({j}); {j} + {.i}",
    b="""{f} > {~f}; {f} <= {~f}; {f} > 0; {f} < 0.5; {i} == {~i}; {i} < {~i}; {i} % 2 == 0;
    {h} >= 0.25; {j} > {~i}; {f} != {~i}; {b} & {~b}; {b} | {~b}; {b} ^ {~b}""",
)
SCALAR = table(
    f="""{f} if {b} else {f}; float({i}); math.sqrt(abs({f})); {@f}.sum(); {@f}.max(); float({f});
    torch.min({@f}); {@f}.mean(); torch.sum({@@f}); {@f}.sum().item(); ramp({f}, {f}); {@f}.norm();
    {@f}.std(); max(float({f}), 0.5)""",
    h="{@h}.sum(); {@h}.max(); {@i}.float().mean()",
    i="""{i} if {b} else {i}; int({f}); len({@f}); {@i}.sum(); {@b}.sum(); {@f}.argmax(); int({j});
    torch.argmin({@i}); {@@b}.count_nonzero(); {@@f}.numel(); {@i}.max().item(); {@f}.size(0)""",
    j="{@j}.max()",
    b="{b} and {b}; {b} or {b}; not {b}; {@b}.any(); torch.all({@b}); torch.equal({@i}[:2], p[:2])",
)
ARRAY = table(
    f="""torch.where({b}, {f}, {~f}); {f}.clamp(-1.0, 1.5); {i}.double(); {h}.to(torch.float64);
    {@f}.sum(dim={axis}); {@f}.mean({axis}); {@f}.amax({axis}) + 0.0; blend({f}, {f}); {f}.floor();
    {@f}.norm(dim={axis}); {@f}.var({axis}); torch.nan_to_num({f}).clip(-9, 9); {f}.abs().sqrt();
    torch.minimum({f}, {f}); torch.sign({f}); torch.tanh({f}); {f}.round(); torch.sigmoid({f});
    {f}.masked_fill({b}, 0.5); F.relu({f}); torch.logsumexp({@f}, {axis}); {f}.type_as(x)""",
    h="""{f}.float(); torch.where({b}, {h}, 0.25); {@h}.sum({axis}); torch.sqrt({i}.abs());
    {b}.float(); torch.where({b}, 1.5, 0.0); {i}.to(h.dtype); {h}.pow(2)""",
    i="""torch.where({b}, {i}, {~i}); {f}.long(); {@i}.sum({axis}); {i} + {~j}; {@b}.sum({axis});
    torch.argmax({@f}, dim={axis}); {@i}.min({axis}).values; {@f}.max({axis})[1]; {@j}.sum({axis});
    torch.div({i}, 3, rounding_mode='trunc'); torch.fmod({i}, 3); {i}.clamp(min=0)""",
    j="{i}.to(q.dtype)",
    b="~{b}; {@b}.any(dim={axis}); torch.all({@b}, {axis}); {f}.bool(); torch.isnan({f})",
)
PAD = "<'constant' 'reflect' 'replicate' 'circular'>"
SAME_SHAPE = table(
    fhij="""torch.sort({T}, {own}, <True False>)[0]{plain}; {T}.sort(dim={own}).values{plain};
    {T}.gather({own}, {i} % {length}); {T}.flip({own}); {T}.roll(<1 -2 t>, {own});
    {T}.index_select({own}, torch.arange({length}) // 2); {@T}.median({axis})[0]{plain};
    {@T}.kthvalue(2, {axis}).values{plain};
    {@T}.topk(2, {axis}, <True False>)[0].select({axis}, 1){plain};
    {@T}.unbind({axis})[1] + 1; {T}.clone().<add_ mul_ sub_>(<2 t>);
    F.pad({T}, (1, 2), value=<0 3>)[{corner}]""",
    fhi="""{T}.cumsum({own}); torch.cumprod({T}, {own}); {T}.cummax({own})[0]{plain};
    torch.zeros({sizes}, dtype={dtype}).scatter_add({own}, {i} % {length}, {T}.to({dtype}))""",
    fh=f"""F.softmax({{T}}, {{own}}); F.normalize({{T}}, dim={{own}});
    torch.lerp({{T}}.double(), {{T}}.double(), 0.25); torch.<asinh atanh logit sinc>({{T}});
    torch.<logaddexp xlogy>({{T}}, {{T}}); F.<hardtanh logsigmoid softsign mish>({{T}});
    F.<huber_loss kl_div binary_cross_entropy_with_logits>({{T}}, {{T}}, reduction='none');
    {{T}}.index_fill({{own}}, p[:2] % {{length}}, <0 s>); torch.trapezoid({{@T}}, dim={{axis}});
    F.pad({{T}}[None], (<1 2>, 1) * {{rank}}, {PAD})[0][{{corner}}];
    F.conv{{rank}}d({{T}}.to({{dtype}})[None, None], {{stencil}}.to({{dtype}})[None, None],
        padding=1)[0, 0];
    F.<max_pool avg_pool>{{rank}}d({{T}}[None], 3, 1, 1)[0]{{plain}};
    F.pad({{T}}, (1, 1)).unfold(-1, 3, 1).<sum mean amax>(-1){{plain}};
    F.pad({{T}}, (2, 2)).unfold(-1, 5, 1).median(-1)[0]{{plain}}""",
    i="""{<f i>}.argsort(dim={own}, descending=<True False>, stable=True); {b}.cumsum({own});
    torch.sort({<f i>}, {own})[1]; {@f}.topk(1, {axis})[1].squeeze({axis});
    torch.bucketize({f}.double().contiguous(), torch.arange(m).double() / 2, right=<True False>);
    torch.unique({i}, return_inverse=True)[1]; F.one_hot({i} % 3, 3)[..., 1]""",
)
OF_A_SCALAR = table(
    f="""{@f}.median(){plain}; {@f}.sort()[0][<0 -1>]{plain}; {@f}.topk(2)[0].sum();
    {@f}.cumsum(0)[-2];
    torch.dot({m:f}.double(), w)""",
    i="len(torch.unique({@i})); {@f}.argsort(stable=True)[0]; len({@b}.nonzero())",
)
[RESULTS] = table(
    any="""tuple(torch.topk({<n n,m>:<f i h>}, <1 3 t>));
    tuple({n,m:<f i>}.<median max min>(<0 1>));
    torch.unique({<n n,m>:<i j>}, return_counts=True); {<n n,m>:b}.nonzero();
    {n,m:f}.masked_select({n,m:b});
    F.conv2d({n,m:f}.double().expand(2, 1, n, m), B[:4, :3].reshape(2, 1, 2, 3), w[:2], <1 2>,
        <0 1>, <1 2>);
    F.<max_pool2d avg_pool2d>({n,m:<f h>}[None], <2 3 (2,3)>, <None 1 2>, <0 1>,
        ceil_mode=<True False>);
    F.unfold({n,m:<f h>}[None, None], <2 3>, padding=<0 1>, stride=<1 2>);
    torch.cdist({n,3:f}.double(), P); F.cross_entropy({n,m:<f h>}, {n:i} % m, ignore_index=t);
    F.interpolate({n,m:<f h>}[None, None], <3 (4,13) (m,n)>, None, 'bilinear', <True False>);
    F.interpolate({n,m:<f h>}[None], None, <2 t 0.5>, <'nearest' 'linear'>);
    F.grid_sample({n,m:f}.double()[None, None], {n,3:f}.double()[None, None, :, 1:] / <1 3>,
        'bilinear', <'zeros' 'border'>, <True False>);
    {n:<f i>}.unique_consecutive(<True False>, True); F.layer_norm({n,m:<f h>}, (m,));
    {n,m:<f i>}.unfold(<0 1>, <2 3>, <1 2>) + 1; F.pad({n,m:<f i>}, (<-1 1>, t, 0, <-2 2>)) + 1;
    torch.bincount({n:i}.abs() % 5, minlength=3); {n:<f i>}.repeat_interleave({n:i}.abs() % 3);
    torch.einsum('ij,i->j', {n,m:f}.double(), x); torch.stack({n,m:f}.chunk(1) * 2, <0 -1>)"""
).values()
[IN_PLACE] = table(
    any="""{target}.<add_ sub_ mul_>({~T}); {target}.<clamp_ clamp_min_>(<0 1>);
    {target}.<zero_ neg_ abs_>();
    {target}.fill_(<2 t>); {target}.copy_({<T i>}); {target}.masked_fill_({b}, <1 t>);
    {target}.add_({T}, alpha=2);
    {target}.scatter_add_({own}, {i} % {length}, {T}.to({target}.dtype));
    {target}.index_add_({own}, torch.arange({length}) // 2, {T}.to({target}.dtype));
    {target}.scatter_({own}, {i} % {length}, <1 t>)"""
).values()


class TorchWriter(OperatorWriter):
    library, dtypes, literals = "torch", DTYPES, LITERALS
    any_shape, of_scalars, of_arrays = ANY_SHAPE, SCALAR, ARRAY
    same_shape, of_a_scalar, results = SAME_SHAPE, OF_A_SCALAR, RESULTS
    mixes = ("f", "f", "i", "ffi", "ffb", "h", "fhj", "ffffhhiibbj")

    def words(self, kind, shape):
        stencil = "B[:3, :3]" if shape[1:] else "w[:3]"
        return {**super().words(kind, shape), "dtype": DTYPES[kind], "stencil": stencil}

    def zeros(self, sizes, kind):
        return f"torch.zeros(({sizes},), dtype={DTYPES[kind]})"

    def cast(self, text, kind):
        return f"{text}.to({DTYPES[kind]})"

    def _part(self, own, wanted):
        """PyTorch has no negative steps."""
        part = super()._part(own, wanted)
        return {"::-1": ":", ":0:-1": "1:"}.get(part, part)

    def _statement(self):
        if self.counters or not self.maybe(0.15):
            return super()._statement()
        self._left -= 1
        return self._scatter()

    def _scatter(self):
        own = self._some_array()
        shape = own.shape if self.maybe(0.6) else self.shape()
        target = self.view(own, shape)
        if target is None or own.kind == "b":
            self._store()
        else:
            template = self.chance.choice(IN_PLACE).replace("{target}", target)
            self._say(self.written(template, own.kind, shape, 1))

    def _moved(self, kind, shape, depth):
        def inner(own=shape):
            return self.of(kind, own, depth)

        sizes, first = f"({', '.join(map(size_of, shape))},)", shape[0]
        shorter = (f"{first} - 1", *shape[1:]) if first in "nm" else None
        ways = [
            lambda: f"{inner()}.{self.one_of(['clone', 'contiguous', 'detach'])}()",
            lambda: f"torch.full({sizes}, {self.one_of(['1', 't'])}, dtype={DTYPES[kind]})",
            lambda: f"torch.{self.one_of(['zeros', 'ones'])}_like({inner()})",
            lambda: f"{inner(shape[::-1])}.permute({tuple(range(len(shape)))[::-1]})",
            lambda: f"{inner()}.flatten().{self.one_of(['view', 'reshape'])}({sizes})",
            lambda: f"{inner()}.unsqueeze(0).squeeze(0)",
            lambda: shape[1:] and f"{inner(shape[1:])}.expand({sizes}).clone()",
            lambda: self.view(Variable(inner(own := ("n", *shape[1:])), kind, own), shape),
            lambda: shorter and f"torch.cat(({inner(shorter)}, {inner()}[:1]))",
            lambda: kind == "f" and f"({inner((*shape, 'm'))}.double() @ w)",
        ]
        return self.chance.choice(ways)() or inner()
