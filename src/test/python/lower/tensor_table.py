"""Every rule for PyTorch, in the notation of test_rules.py."""

IMPORTS = "import torch\nimport torch.nn.functional as F\n"

OF_TORCH = """
torch.<add sub subtract mul multiply div divide true_divide floor_divide remainder fmod>(x, h)
torch.<minimum maximum fmin fmax atan2 arctan2 hypot copysign pow>(h, y), h.add(p, alpha=2)
torch.<neg negative abs absolute sign sgn square sqrt rsqrt reciprocal exp expm1 log log1p>(h)
torch.<log2 log10 sin cos tan asin acos atan arcsin arccos arctan sinh cosh tanh frac>(x)
torch.<floor ceil trunc round deg2rad rad2deg isnan isinf isfinite logical_not erf erfc>(h)
torch.<sqrt exp sigmoid abs sign neg square bitwise_not>(q), torch.special.expit(x), x.relu()
torch.<lt le gt ge eq ne less less_equal greater greater_equal not_equal>(h, p), keep < 0.5
torch.<logical_and logical_or logical_xor>(x, keep)
torch.<bitwise_and bitwise_or bitwise_xor>(p, q)
p / q, p * 0.5, h * x.max(), q * p.sum(), h + s, 2 / h, keep + keep, keep * t, ~keep, -q, abs(h)
p // (q * q + 1), p % 3, p ** 2, 2 ** h, h ** <0.5 3 -1>, p << 1, q & 6, keep | (h > 0)
p.div(q * q + 1, rounding_mode=<'floor' 'trunc'>), x.div(0.75, rounding_mode='trunc')
torch.where(keep, h, 0.5), torch.where(keep, p, h), torch.where(keep, 1.0, 0.0), h.where(keep, x)
h.<clamp clip>(0, s), p.clamp(min=0.5), h.<clamp_min clamp_max>(t), x.clamp(y, None)
h.masked_fill(keep, t), h.nan_to_num(posinf=3), p.nan_to_num(), x.round(decimals=1), x.isclose(y)
F.<silu gelu leaky_relu softplus relu>(y), F.threshold(h, 0.5, 2), F.dropout(h, 0.5, False) + 1
torch.lerp(y, y * 2, 0.25), torch.<addcmul addcdiv>(x, y, y * y + 1, value=2)
h.add_(1); x.mul_(y).clamp_(0, 2); torch.exp(y, out=y); F.relu(A, inplace=True); return s
x += h; h -= x; p *= t; A[1:] /= 2; G[keep] += 1; keep &= p > 0; y[some] *= 2; return s
A.<sum prod mean amax amin any all argmax argmin nansum nanmean var std count_nonzero>(1)
H.<sum mean max min argmax any var>(), q.sum(), keep.sum(), G.sum(0, True), H.sum(dtype=x.dtype)
*A.<max min>(1), H.max(0, keepdim=True).indices, G.min(1)[0], torch.max(x, h), A.sum(dim=(0, 1))
A.norm(<2 1 3>, 1), H.norm(), torch.linalg.<norm vector_norm>(P, dim=1), F.normalize(P)
torch.cdist(P, P[::2], <2 1>), B.<softmax log_softmax logsumexp>(1), x.std(unbiased=False)
torch.equal(p, q.long()), torch.allclose(x, y), x.equal(y), x.allclose(x), A.shape, A.size(-1)
A.<dim ndimension numel nelement>(), A.ndim, torch.numel(x), len(A), x.sum().item(), int(p[0])
torch.<matmul mv>(A, w), P.T.mm(P), P[None].bmm(P.T[None]), x.dot(y), P @ P[0]
F.linear(P, P[:2], x[:2])
torch.einsum('ij,i->j', A, x), x.<outer ger>(w), S.trace(), torch.linalg.cross(P, P * P)
P.cross(P * P, 1)
(P[:, None] + 20 * torch.eye(3, device=P.device)).det(), torch.linalg.det(S[:2, :2] + 20)
A.view(m, n) + 1, A.reshape(-1, 1) + 1, torch.reshape(A.T, (-1,)) + 1, A.<view_as reshape_as>(B) + 1
A.<flatten ravel t squeeze>() + 1, torch.<flatten ravel t squeeze clone>(A) + 1, A.mT + 1
A.view(-1).unflatten(0, (m, n)) + 1, torch.unflatten(x, 0, (1, n)) + 1, x[:1].view(()) + 1
x.unsqueeze(1).squeeze(1) + 1, torch.unsqueeze(x.sum(), 0), A.squeeze(0) + 1, A.permute(1, 0) + 1
A.<transpose swapaxes movedim moveaxis>(0, 1) + 1
torch.<transpose swapaxes movedim moveaxis>(A, 0, 1) + 1
torch.permute(A, (1, 0)) + 1, w.expand(n, -1) + 1, w.expand_as(A) + 1, w.broadcast_to((2, m)) + 1
torch.broadcast_to(w, (n, m)) + 1, A.<repeat tile>(2, t), torch.tile(x, (2,))
x.repeat_interleave(2)
torch.repeat_interleave(A, t, 1), A.flip(0), torch.flip(A, (0, 1)), A.roll(t, 1), torch.roll(x, -2)
torch.<cat concat concatenate stack hstack vstack dstack column_stack>((H, G))
torch.stack([x, y], 1)
A.select(1, t) + 1, torch.select(A, 0, 0) + 1, A.narrow(0, 1, 2) + 1, torch.narrow(x, 0, 1, t) + 1
P.unbind(1)[2] + 1, torch.unbind(P, 1)[0] + 1, P.split(2, 1)[1] + 1
torch.split(P, [1, 2], 1)[1] + 1
P.chunk(2, 1)[0] + 1, torch.chunk(P, 3, 1)[2] + 1, S.<diagonal diag triu tril diff>() + 1
torch.<diagonal diag diff>(S) + 1, x.diag(), A[:, None][1, :, some % m], A[some, 1:], H[keep]
x[t] + 1
A[t, None] + 1, P[:, None].expand(-1, m, -1)[1, :, each % 3], x[p.argmax()] + 1, x[[0, 2]]
first = x[0]; x[0] = 7; A[1, 1:] = first; G[keep] = 2.5; H[:, t] = x; return first + 1
torch.<zeros ones>(n, 2, device=x.device), torch.<zeros_like ones_like>(h)
x.<new_zeros new_ones>((2, m))
torch.empty_like(A).shape, torch.empty(n).shape, x.new_empty(3).shape, h.new_full((n,), 2)
torch.full((n,), <t s flag>), torch.full_like(p, 2.5), torch.eye(n), torch.linspace(0, s, n + 1)
torch.arange(n), torch.arange(1, n, 2, dtype=h.dtype), torch.arange(0, s, 0.25 if s > 0 else -0.25)
torch.meshgrid(x, w, indexing=<'ij' 'xy'>)[1] + 1, torch.tensor([[s, 1], [t, 2]]), torch.tensor(t)
h.new_tensor([1, t]), torch.as_tensor(h, dtype=x.dtype), torch.from_numpy(np.ones(n)) + 1
h.<float double long int short bool clone cpu>() + 0, p.abs().byte(), h.to(x), h.type(p.dtype)
h.type_as(x)
h.to(h.device, torch.float64), A.T.contiguous() + 1, h.detach() + 1, h.data + 1, P[0].tolist()
x.cpu().numpy() + 1, np.asarray(h.cpu()) * 2, h.is_sparse, h.layout == torch.strided, h.is_nested
h.<is_complex is_floating_point>(), torch.<is_complex is_floating_point is_tensor>(p), h.is_cuda
torch.finfo(h.dtype).eps, torch.iinfo(q.dtype).max, torch.Size((n, 2))[0]
isinstance(h, torch.Tensor)
torch.get_default_dtype() == h.dtype, torch.device('cpu') == h.device
torch.onnx.is_in_onnx_export()
torch.jit.<is_scripting is_tracing>(), torch.compiler.is_compiling()
torch.broadcast_tensors(x[:, None], w)[1] + 1, A.take_along_dim(G[:1] % m, 1), (x * 2).requires_grad
torch.take_along_dim(A, G % n, 0), P.addmm(P, P[:3], beta=s), P[None].baddbmm(P[None], P[None, :3])
torch.tensordot(A, x, ([0], [0])), F.<cosine_similarity pairwise_distance>(P[:, None], P), F.elu(y)
F.<mse_loss l1_loss>(A, B, reduction=<'mean' 'none'>), A.<flipud fliplr>()
x.fill_(s); h.zero_(); y.copy_(p); S.fill_diagonal_(t); return s
A.index_select(0, some % n), torch.index_select(x, 0, each % n), A.masked_select(G > 0)
torch.masked_select(x, keep)
G.<nonzero argwhere>(), torch.<nonzero argwhere>(keep), *keep.nonzero(as_tuple=True)
*torch.where(G > 2)
A.gather(1, G % m), torch.gather(A, 0, G[:2, :3] % n), F.one_hot(p % 4, 5), F.one_hot(p.abs())
(some % n).bincount(v, n), torch.bincount(p.abs()), A.scatter(1, G[:, :1] % m, 2.0)
A.scatter_add(0, G % n, B), torch.scatter_add(x, 0, some % n, v)
torch.scatter(A, 1, G[:, :1] % m, B)
y.scatter_reduce(0, some % n, v, <'sum' 'mean' 'amax' 'amin'>, include_self=<True False>)
x.index_add(0, some % n, v, alpha=2), torch.index_add(A, 0, each % n, B)
x.index_put((some,), v, True)
torch.scatter_reduce(p, 0, each % n, p, 'amax'), torch.index_put(x, (keep,), x.sum())
x.index_copy(0, p[:1] % n, y[:1]), torch.index_copy(A, 1, p[:1] % m, B[:, :1])
x.scatter_(0, p[:1] % n, 2); y.scatter_add_(0, some % n, v); return s
p.scatter_reduce_(0, each % n, q.long(), 'sum'); return s
A.index_add_(0, each % n, B); x.index_copy_(0, p[:1] % n, y[:1]); return s
y.index_put_((some,), v, True); return s
F.pad(H[None], (1, 2, 0, t), <'constant' 'reflect' 'replicate' 'circular'>)
F.pad(G, (1, 1), value=t)
A.unfold(0, 3, 2) + 1, F.unfold(A[None, None], 2, padding=1), F.<max_pool1d avg_pool1d>(H, 3, 2, 1)
F.<max_pool2d avg_pool2d>(A[None], (2, 3)), F.avg_pool2d(A[None], 3, 1, 1, count_include_pad=False)
F.<max_pool3d avg_pool3d>(torch.stack([A, B])[None], 2, 1)
F.conv1d(P.T, P[:2, :, None], x[:2], 2, 1)
F.conv2d(torch.stack([A, B])[None], P[:4].reshape(2, 1, 2, 3), None, 1, <1 'same' 'valid'>, 1, 2)
F.conv2d(A[None, None], B[None, None, :2, :2], dilation=2)
F.conv3d(A[None, None], P[None, None, None, :2])
G.sort(1, <False True>).values, *torch.sort(p, stable=True), G.argsort(dim=0, stable=True)
torch.argsort(p, stable=True)
G.topk(2).values, *torch.topk(p * n + torch.arange(n, device=p.device), t, 0, False)
(h[:, None] - h).median(0)[0], y[torch.arange(keep.sum(), device=y.device)]
G.median(1).values, p.median(), torch.median(G, 0, True)[0], G.kthvalue(2, 0).values
*torch.kthvalue(p * n + torch.arange(n, device=p.device), t), H.<cumsum cumprod>(1), keep.cumsum(0)
p.unique(), *torch.unique(G, return_inverse=True, return_counts=True)
torch.bucketize(p, p.sort()[0])
torch.searchsorted(p.sort()[0], G, right=True)
torch.<asinh arcsinh acosh arccosh atanh arctanh exp2 sinc logit>(x), h.logit(0.1), h.logaddexp(y)
x.xlogy(y), F.<hardtanh relu6 logsigmoid softsign mish>(h), F.layer_norm(A, (m,), w, w * 2)
F.embedding(G % n, P), x.dist(y), A.inner(w), A.kron(G), P.diag_embed(), P.T.cov(), A.take(some)
F.<huber_loss smooth_l1_loss kl_div>(A, B, reduction=<'mean' 'none'>)
F.binary_cross_entropy_with_logits(A, B, reduction=<'sum' 'none'>)
F.binary_cross_entropy(x.sigmoid(), keep.double()), F.kl_div(A, B.abs(), reduction='batchmean')
F.<nll_loss cross_entropy>(A, p % m, ignore_index=1, reduction=<'mean' 'none'>)
torch.<var_mean std_mean>(A, 1), torch.<trapezoid trapz>(A, w), torch.trapezoid(A, dx=s, dim=0)
A.index_fill(1, some % m, s), torch.isin(G, p), torch.<atleast_1d atleast_2d>(x.sum()) + 1
sum([h, p]), sum(P.T), torch.cartesian_prod(x, w)
A.rot90(<1 2 3>), (p % 3).unique_consecutive(<True False>, True)
F.interpolate(A[None, None], <(4,7) 11>, mode='bilinear', align_corners=<True False>)
F.interpolate(H[None], scale_factor=<2 3.0 0.5>, mode='linear'), F.interpolate(H[None], m * 3)
F.interpolate(A[None, None, None], scale_factor=2, mode=<'nearest' 'trilinear'>)
F.grid_sample(A[None, None], P[None, None, :, :2], 'bilinear', <'zeros' 'border'>, <True False>)
F.grid_sample(torch.stack([A, B])[None, None], P[None, None, None] / 2, align_corners=True)
F.affine_grid(P[None, :2], (1, 1, n, m), <True False>)
F.pixel_shuffle(torch.stack([A, B, A, G])[None], 2)
"""
