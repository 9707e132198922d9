"""Random programs that also sort, search, accumulate, pad and filter.

In these templates `<a b>` is one of its words. `{T}` is an expression of the result's kind, `{m:f}`
one of that kind along the axis m, and `{own}` an axis of the result, of length `{length}`. Which of
two zeros a sort puts first is open, so `{plain}` makes them one.
"""

import re

from lower.fuzz.expressions import size_of, table
from lower.fuzz.programs import Writer

MODE = "mode=<'reflect' 'mirror' 'nearest' 'wrap' 'constant'>, cval=<0 2 t>"
SAMPLING = "order=<0 1>, mode=<'reflect' 'mirror' 'nearest' 'wrap' 'constant' 'grid-constant' "
SAMPLING += "'grid-wrap'>, cval=<0 2.5>"
PAD = "<'edge' 'wrap' 'reflect' 'symmetric' 'constant' 'maximum' 'mean' 'median'>"

# A key names the kinds that a template can give.
SAME_SHAPE = table(
    fhij=f"""np.sort({{T}}, {{own}}){{plain}};
    np.<maximum minimum>.accumulate({{T}}, {{own}}){{plain}};
    np.take_along_axis({{T}}, np.argsort({{<f i h b>}}, {{own}}, <'stable' 'stable' None>),
        {{own}});
    np.pad({{T}}, (<1 t 7>, <0 2>), {PAD})[{{corner}}]{{plain}};
    ndi.<correlate1d convolve1d>({{T}}, <{{3:f}} [1,2,1] [0.5,0.25] w>, {{own}}, {MODE},
        origin=<0 -1>);
    ndi.<correlate convolve>({{T}}, {{weights}}, {MODE}, origin=<0 -1>);
    ndi.<sobel prewitt>({{T}}, {{own}}, {MODE}); ndi.laplace({{T}}, {MODE});
    ndi.gaussian_filter({{T}}, <0.5 1.0 2.5>, <0 0 1 2>, {MODE});
    ndi.uniform_filter({{T}}, <2 3 t+1 12>, {MODE}, origin=<0 -1>);
    ndi.<minimum_filter maximum_filter median_filter>({{T}}, <2 3 t+1>, {MODE}){{plain}};
    ndi.<minimum_filter median_filter grey_dilation grey_opening>({{T}}, None, {{spot}},
        origin=<0 -1>){{plain}};
    ndi.<rank_filter percentile_filter>({{T}}, <0 1 t>, <2 3>, {MODE}, origin=<0 -1>){{plain}};
    ndi.<grey_erosion grey_closing>({{T}}, <2 3>, {MODE}){{plain}};
    ndi.shift({{T}}, <s -1.5 t*4 0.5>, {SAMPLING});
    ndi.map_coordinates({{n:T}}, ({{<f i>}} * <1 3 0.5>)[None], {SAMPLING});
    ndi.map_coordinates({{n,m:T}}, np.stack([{{f}} * 3, {{i}}]), {SAMPLING})""",
    fhi="np.cumsum({T}, {own}); np.<add multiply>.accumulate({T}, {own})",
    f="""np.<median nanmedian>({@<f i>}, {axis}){plain};
    np.sort({@f}, {axis}).take(1, {axis}){plain};
    np.<percentile nanpercentile>({@f}, <0 25 60 100 t*10>, {axis}){plain};
    np.quantile({@f}, <0.3 0.5>, {axis}, method=<'lower' 'higher' 'nearest' 'midpoint'>){plain};
    np.interp({<f i h>}, <np.arange(m) np.sort(w) np.sort({m:f})>, {m:f}, <None -1>, <None s>);
    np.gradient({<f i>}, axis={own}); np.<arcsinh arccosh arctanh>({f}); np.logaddexp({f}, {~f});
    np.<nanmax nanmin nanvar nanstd>({@f}, {axis}){plain}; np.polyval(<w[:3] (1,s)>, {f});
    np.histogram({<k m>:f}, {length}, (-1, 2), True)[0][{line}] + {f};
    np.median(sliding_window_view(np.pad({f}, 1, 'edge'), (3,) * {rank}), {last_axes}){plain}""",
    i="""np.searchsorted(np.sort({<m k>:<f i h>}), {<f i>}, <'left' 'right'>); {b}.cumsum({own});
    np.digitize({f}, <[0,1] np.arange(m)/2>, <True False>); np.argsort({<f i>}, {own}, 'stable');
    np.unique({<f i j>}, return_inverse=True)[1].reshape({sizes});
    np.lexsort(({f}, {i} % 3), {own}); np.<nanargmax nanargmin>({@f}, {axis});
    np.unravel_index(abs({i}), (n, m))[<0 1>];
    np.histogram({<k m>:<f i>}, {length}, <None (-1,2)>)[0][{line}] + {i}""",
    b="""np.isin({<f i>}, <[1,2] {m:f} {k:i}>); np.logical_or.accumulate({b}, {own});
    ndi.<binary_erosion binary_dilation>({<b f>}, <None {spot}>, <1 2 t>, <None {b}>, None, <0 1>);
    ndi.<binary_opening binary_closing>({b}, {spot}, <1 2>, origin=<0 -1>);
    ndi.binary_fill_holes({b});
    ndi.binary_propagation({b}, mask={b}); ndi.<median_filter maximum_filter>({b}, 3)""",
)
OF_A_SCALAR = table(
    f="""np.<median nanmedian>({@f}){plain}; np.percentile({@<f i>}, <30 50 t*20>){plain};
    np.sort({@f})[<0 1 -1>]{plain}; np.partition({@f}, 2)[<:2 2: :3>].<sum mean>();
    np.cumsum({@f})[-2];
    np.interp({f}, np.arange(m), {m:f}); np.convolve({@f}, {3:f})[<1 t>];
    np.split({n:f}, <some np.sort(each%n)>)[<0 1 t -1>].sum()""",
    i="""np.searchsorted(<np.arange(n) np.sort(w)>, {f}); len(np.unique({@<f i>}));
    {@i}.cumsum()[1];
    np.argsort({@f}, kind=<'stable' None>)[<0 -1>]; np.histogram({@f}, 3, (0, 2))[0][1];
    np.isin({@i}, p).sum()""",
)
# These have shapes that no variable has, so they are only returned.
[RESULTS] = table(
    any="""np.unique({<n n,m>:<f i j h b>}, <True False>, <True False>, <True False>);
    np.unique({n,3:i} % 2, True, True, True, 0); np.repeat({n:<f i>}, abs({n:i}) % 4);
    np.histogram({<n n,m>:<f i h j>}, <3 t m [0,1,1,2.5]>, <None (-1,2) (0.1,0.7)>, <None True>);
    np.histogram({n:<f h>}, 4, (-1, 1), weights={n:<f h>}); np.histogramdd({n,3:<f h i>}, <2 t>);
    np.histogram2d({n:<f h>}, {n:<f i h>}, <3 (2,t) [0,1,2]>, <None [(0,2),(-1,1)]>, None, {n:f});
    np.<add multiply>.reduceat({<n n,m>:<f i j>}, <abs(some) np.sort(each%n) [0,2]>);
    np.array([u.<sum max>() for u in np.array_split({n:<f i>}, <some 30 t np.sort(each%n)>)]) + 0.0;
    np.<convolve correlate>({n:<f i c>}, {<3 m>:<f i h>}, <'full' 'same' 'valid'>);
    signal.<convolve2d correlate2d>({n,m:<f i h>}, {<3,3 n,m>:<f i>}[<:2 :>],
        <'full' 'same' 'valid'>, <'fill' 'wrap' 'symm'>);
    np.<cov corrcoef>({n,3:<f h>}, rowvar=False); np.kron({n,m:<f i>}, {3,3:<f i>});
    np.rot90({n,m:<f i>}, <1 2 t>) + 1; np.r_[{n:<f i>}, s, {m:f}];
    np.pad({<n n,m>:<f h>}, <2 (0,t) 11>, <'linear_ramp' 'minimum' 'reflect'>) + 0.0"""
).values()


class OperatorWriter(Writer):
    """Adds tables of templates to the expressions, and results of any shape."""

    same_shape, of_a_scalar, results = SAME_SHAPE, OF_A_SCALAR, RESULTS
    share = 0.2

    def of(self, kind, shape=(), depth=2):
        tables = self.same_shape if shape else self.of_a_scalar
        templates = [each for kinds in tables if kind in kinds for each in tables[kinds]]
        if depth < 1 or len(shape) > 2 or not templates or not self.maybe(self.share):
            return super().of(kind, shape, depth)
        return f"({self.written(self.chance.choice(templates), kind, shape, depth - 1)})"

    def body(self):
        head, _, results = super().body().rpartition("return (")
        extra = self.written(self.chance.choice(self.results), "f", (), 1)
        return (
            f"{head}return ({extra}, {results}" if self.maybe(0.5) else f"{head}return ({results}"
        )

    def written(self, template, kind, shape, depth):
        while choice := re.search(r"<(\S[^<>]*\S)>", template):
            template = template.replace(choice[0], self.chance.choice(choice[1].split()), 1)
        for name, text in self.words(kind, shape).items():
            template = template.replace(f"{{{name}}}", text)
        template = re.sub(r"(?<=[{@~.:])T\}", f"{kind}}}", template)

        def elsewhere(match):
            return self.of(match[2], tuple(match[1].split(",")), depth)

        return self.filled(re.sub(r"\{([\w,]+):(\w)\}", elsewhere, template), shape, depth)

    def words(self, kind, shape):
        rank, sizes = len(shape), [size_of(axis) for axis in shape]
        own = self.chance.randrange(rank or 1)
        cut = ", ".join(self.chance.choice([":2", ":3", ":3", ":4"]) for _ in shape)
        return {
            "own": str(own),
            "length": sizes[own] if shape else "",
            "line": ", ".join(":" if k == own else "None" for k in range(rank)),
            "sizes": f"({', '.join(sizes)},)",
            "rank": str(rank),
            "last_axes": str(tuple(range(-rank, 0))),
            "corner": ", ".join(f":{size}" for size in sizes),
            "plain": " + 0.0" if kind in "fh" else "",
            "weights": f"{'B' if rank > 1 else 'w'}[{cut}]",
            "spot": f"({'G' if rank > 1 else 'p'}[{cut}] != 2)",
        }
