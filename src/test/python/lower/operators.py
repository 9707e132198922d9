"""Programs that use the operators, in the notation of test_rules.py."""

OF_NUMPY = """
np.sort(x), np.sort(A, <0 1 None>), np.sort(P), np.sort(q), np.sort(keep), np.sort(x[keep])
np.sort(H, 0, 'stable'), np.sort(np.stack([x, y, h, -x, -y, p]), 0)[<1 2:4>]
A.sort(0); x[1:].sort(); return np.sort(np.stack([x, y, h, -x, -y, p]), 0)
np.argsort(<x p keep A P H>, kind='stable'), G.argsort(0, 'mergesort'), np.lexsort((x, q, keep))
np.argsort(x + np.arange(n) / 4096)[:3], (A + np.arange(m) / 4096).argsort()[:, -2:]
np.median(<x h q keep A x[keep]>), np.median(<A P H G>, <0 1>), np.median(A, (0, 1), keepdims=True)
np.median(sliding_window_view(A, (3, 3)), (2, 3)), np.median(sliding_window_view(x, 4), 1)
np.median(sliding_window_view(np.tile(A, (2, 2)), (5, 6)), (-1, -2)), np.nanmedian(<A P>, 1)
np.percentile(<x h p>, <0 30 100>), np.quantile(<A P>, [0.1, 0.5], 1), np.percentile(A, t * 30.0, 0)
np.quantile(A, 0.35, 1, method=<'lower' 'higher' 'nearest' 'midpoint'>, keepdims=True)
np.nanpercentile(A, [25, 75], 0), np.nanquantile(x, 0.75), np.nanmedian(x)
np.percentile(G, 40, method='lower'), np.percentile(q, [10, 90])
np.cumsum(<x h q keep A x[keep]>), A.cumsum(<0 1>), P.cumsum(<0 1>), np.cumsum(p, dtype=float)
np.cumprod(<A P>, 1), np.sign(q).cumprod(), np.<maximum minimum logical_or>.accumulate(<x G>)
np.cumsum(p[1:], out=p[:-1]); return np.add.accumulate(A, 1), np.maximum.accumulate(keep)
np.unique(<x keep G x[keep]>), np.unique(<h G>, True, True, True), np.unique(p, return_counts=True)
np.unique(P.astype(int), True, True, True, 0), np.unique(P > 0, axis=0)
np.partition(A, 2)[:, 2], np.partition(x, (1, -2))[-2], np.partition(A, t, 0)[:t].sum(0)
np.sort(np.partition(x, -3)[-3:]), np.mean(np.partition(A, 2)[..., :3], -1)
np.searchsorted(np.sort(x), <y A s p>, <'left' 'right'>), np.arange(n).searchsorted(h)
np.digitize(A, np.arange(m) / 2, <True False>), np.digitize(x, [0, 1]), np.isin(G, [1, 2])
np.isin(<G A>, <p x>), np.isin(q, G, invert=True), np.isin(x, y[keep])
np.interp(A, np.arange(n) / 4, x), np.interp(<s h>, np.sort(p), y, -1, s)
np.histogram(<x h q A>), np.histogram(<A H G>, m, (-1, 1.25))
np.histogram(x[keep], 3, (0, t)), np.histogram2d(h, h), np.histogramdd((p, q), (2, [0, 1, 5]))
np.histogram(A, [0, 0.5, 0.5, 2]), np.histogram(x, 4, (-2, 2), True, y), np.histogram(p * 0)
np.histogram(h, np.arange(m) / 2, weights=h * 0 + 2), np.histogram(p / 10, 12, (-0.4, 0.8))
np.histogram2d(x, h, (3, t), [[-1, 2], [0, 3]]), np.histogram2d(p, q, np.arange(m), weights=y)
np.histogramdd(P, 3, [(0, 2)] * 3, True)
np.repeat(<x A>, abs(p), 0), np.repeat(np.arange(n), q % 3), np.repeat(P, [1, 0, 2], 1)
np.<add maximum multiply>.reduceat(<x q A>, abs(some) % n), np.add.reduceat(A, [0, 2], 1)
np.array([u.sum() for u in np.split(x, some)]), np.array_split(A, 3, 1), np.split(x, [1, t + 1])
np.array([len(u) for u in np.array_split(A, 40)]), np.split(A, np.sort(some % n))[1].sum(0)
np.pad(A, ((11, 2), (0, 23)), <'edge' 'wrap' 'reflect' 'symmetric'>)
np.pad(A, (1, t), constant_values=((1, 2), (s, 4))), np.pad(G, 1, constant_values=(1, 2))
np.pad(<A G>, ((1, 2), (2, 0)), <'maximum' 'minimum' 'mean' 'median'>)
np.pad(A, (2, 3), 'linear_ramp', end_values=(s, 1)), np.gradient(<G q>), S[np.diag_indices(n)]
S[np.diag_indices_from(S)] = x; return s
np.<convolve correlate>(x, P[0], <'full' 'same' 'valid'>), np.correlate(z, z[:4], 'same')
np.convolve(x, w), np.convolve([1, 2], q, 'same'), np.convolve(h, h[:2], 'valid')
"""
MODES = "<'reflect' 'mirror' 'nearest' 'wrap' 'constant'>"
GRID_MODES = "<'grid-mirror' 'grid-wrap' 'grid-constant'>"
OF_SCIPY = f"""
signal.<convolve2d correlate2d>(A, B[:2, :3], <'full' 'same' 'valid'>, <'fill' 'wrap' 'symm'>)
signal.convolve2d(G, G[:4, :1], 'same', fillvalue=2), signal.correlate2d(H, H[:3, :4], 'same')
ndi.<correlate convolve>(A, B[:3, :2], mode={MODES}, cval=s, origin=(1, -1))
ndi.convolve(h, w[:5]), ndi.grey_dilation(x, t), ndi.shift(q, 0.5, order=1)
ndi.convolve(G, np.ones((3, 3)) / 9), ndi.correlate(G, [[0, 1], [2, 0]], float)
ndi.convolve(A, np.eye(2), A); ndi.correlate1d(x, [1, 2], output=h); return s
ndi.<correlate1d convolve1d>(A, w[:4], 0, mode={MODES}, origin=1), ndi.convolve1d(x, np.ones(40))
ndi.correlate1d(q, <[0.1,0.7,0.1] [-0.3,0,0.3] [0.1,0.2,0.7] P[0]/3>), ndi.convolve1d(x, w)
ndi.gaussian_filter1d(x * 0 + 0.3, 1.5, order=1) == 0
ndi.<sobel prewitt>(<A H G>, 0), ndi.sobel(q), ndi.laplace(<A G>, mode=('wrap', 'constant'), cval=1)
ndi.gaussian_filter(<A H G>, 1.0), ndi.gaussian_filter(A, (0, abs(s) + 1), (0, 1), mode='nearest')
ndi.gaussian_filter1d(A, 0.8, 0, 2, radius=t), ndi.gaussian_filter(G * 0 + 7, 0.7, axes=(1,))
ndi.uniform_filter(<A H G>, (4, 3), mode={MODES}), ndi.uniform_filter1d(q, t + 1, origin=-1)
ndi.<minimum_filter maximum_filter>(<A G>, (2, 3), mode={MODES}, cval=1, origin=(-1, 1))
ndi.<minimum_filter1d maximum_filter1d>(<H keep>, t + 1), ndi.maximum_filter(A, None, np.eye(3))
ndi.<grey_erosion grey_dilation grey_opening grey_closing>(G, (2, 4))
ndi.<grey_erosion grey_dilation>(A, None, np.maximum(G[:2, :3] > 2, np.eye(2, 3)), origin=(0, 1))
ndi.median_filter(G, 3, mode={MODES}), ndi.median_filter(x, t + 1), ndi.median_filter(G > 2, (1, 2))
ndi.rank_filter(H, -2, footprint=[[1, 0], [1, 1]]), ndi.percentile_filter(G, <30 100>, (t, 2))
ndi.median_filter(G, footprint=np.maximum(G[:4, :3] > 2, np.eye(4, 3)), origin=(1, 0))
ndi.<binary_erosion binary_dilation binary_opening binary_closing>(G > 0, None, <1 t>)
ndi.<binary_erosion binary_dilation>(G > 3, G[:2, :3] > 1, <1 2>, A > 0, None, <0 1>, (0, -1))
ndi.binary_dilation(A, ndi.generate_binary_structure(2, 2), output=G); return s
ndi.binary_fill_holes(G > 0), ndi.binary_propagation(G > 6, mask=A > 0)
ndi.binary_erosion(keep, None, 0), ndi.binary_dilation(keep, [1, 0, 1], 3)
ndi.map_coordinates(A, [p * 2.25, q * 5.5], order=<0 1>, mode={MODES}, cval=s)
ndi.map_coordinates(A, [p * 2.25, q * 5.5], order=<0 1>, mode={GRID_MODES}, cval=s)
ndi.map_coordinates(G, np.stack([G / 2, G.T.ravel().reshape(n, m)]), order=1)
ndi.shift(A, (t * 3.5, -7), order=<0 1>, mode={MODES}), ndi.shift(h, -2.5, None, 1, {GRID_MODES})
"""
IN_THREADS = """
np.searchsorted(np.arange(m), x[i]) + np.searchsorted(np.sort(A[i]), s) + np.isin(A[i], w).sum()
np.interp(x[i], knots, w) + np.searchsorted(ranked[i], s) + np.partition(A[i], 1)[1]
np.convolve(A[i], P[i])[1] + np.histogram(A[i], 4, (-1, 2))[0][1]
np.median(A[i]) + np.median(P[i]) + np.median(x[: i + 1]) + np.percentile(A[i], 30)
np.sort(A[i])[1] + np.sort(P[i])[-1] + np.sort(x[i:])[0] + sorted([p[i], p[0], p[1]])[1]
np.argsort(A[i], kind='stable')[1] + np.argsort(P[i], kind='stable')[0]
np.cumsum(A[i])[-2] + np.cumprod(P[i])[1] + np.cumsum(x[i:]).max()
np.median(w[(A[i] > 0) | (np.arange(m) == 0)])
"""
"""Each is computed for every `i` of a parallel loop."""
