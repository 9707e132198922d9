"""Programs that use the operators, in the notation of test_rules.py."""

OF_NUMPY = """
np.sort(x), np.sort(A, <0 1 None>), np.sort(P), np.sort(q), np.sort(keep), np.sort(x[keep])
np.sort(H, 0, 'stable'), np.sort(np.stack([x, y, h, -x, -y, p]), 0)[<1 2:4>]
A.sort(0); x[1:].sort(); return np.sort(np.stack([x, y, h, -x, -y, p]), 0)
np.argsort(<x p keep A P H>, kind='stable'), G.argsort(0, 'mergesort'), np.lexsort((x, q, keep))
np.argsort(x + np.arange(n) / 4096)[:3], (A + np.arange(m) / 4096).argsort()[:, -2:]
np.median(<x h q keep A x[keep]>), np.median(<A P H G>, <0 1>), np.median(A, (0, 1), keepdims=True)
np.median(windows(A, (3, 3)), (2, 3)), np.median(windows(x, 4), 1), np.nanmedian(<A P>, 1)
np.median(windows(np.tile(A, (2, 2)), (5, 6)), (-1, -2)), np.nanmedian(x)
np.percentile(<x h p>, <0 30 100>), np.quantile(<A P>, [0.1, 0.5], 1), np.percentile(A, t * 30.0, 0)
np.quantile(A, 0.35, 1, method=<'lower' 'higher' 'nearest' 'midpoint'>, keepdims=True)
np.nanpercentile(A, [25, 75], 0), np.nanquantile(x, 0.75), np.percentile(G, 40, method='lower')
np.cumsum(<x h q keep A x[keep]>), A.cumsum(<0 1>), P.cumsum(<0 1>), np.cumsum(p, dtype=float)
np.cumprod(<A P>, 1), np.sign(q).cumprod(), np.<maximum minimum logical_or>.accumulate(<x G>)
np.cumsum(p[1:], out=p[:-1]); return np.add.accumulate(A, 1), np.maximum.accumulate(keep)
np.unique(<x keep G x[keep]>), np.unique(<h G>, True, True, True), np.unique(p, return_counts=True)
np.unique(P.astype(int), True, True, True, 0), np.unique(P > 0, axis=0)
"""
IN_THREADS = """
np.median(A[i]) + np.median(P[i]) + np.median(x[: i + 1]) + np.percentile(A[i], 30)
np.sort(A[i])[1] + np.sort(P[i])[-1] + np.sort(x[i:])[0] + sorted([p[i], p[0], p[1]])[1]
np.argsort(A[i], kind='stable')[1] + np.argsort(P[i], kind='stable')[0]
np.cumsum(A[i])[-2] + np.cumprod(P[i])[1] + np.cumsum(x[i:]).max()
np.median(w[(A[i] > 0) | (np.arange(m) == 0)])
"""
"""Each is computed for every `i` of a parallel loop."""
