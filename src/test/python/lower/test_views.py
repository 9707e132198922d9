"""Libraries differ in which calls give a view, and a write on either side shows it."""

import contextlib
import re

import numpy as np
import pytest

from lower.differential import Seam, load_source, outcome
from warp_eval.lower import Refusal

pytestmark = [
    pytest.mark.usefixtures("any_share", "only_as_a_whole"),
    pytest.mark.filterwarnings("ignore"),
]

OF_NUMPY = """
np.meshgrid(y[0],y[0],copy=False)[0]; np.meshgrid(y[0],y[0],sparse=True,copy=False)[0]
np.broadcast_arrays(y,y[0])[0]; np.broadcast_arrays(y,y[0])[1]; y.conj(); y.conjugate(); np.conj(y)
+y; np.trim_zeros(y[0]); y.astype(float,copy=False); np.require(y,float); np.real_if_close(y)
np.clip(y,None,None); sum([y]); max([y]); functools.reduce(np.add,[y]); np.linalg.matrix_power(y,1)
np.float64(y); np.array(y,copy=None); np.array(y,ndmin=3,copy=False); np.expand_dims(y,0)
np.tile(y,1); np.resize(y,y.shape); np.atleast_1d(y); np.atleast_3d(y); np.diff(y,0); np.diag(y)
y.diagonal(1); np.diagflat(y[0]); np.real(y); y.real; y.imag; np.ravel(y); y.reshape(3,-1)
y.T.reshape(-1); y.view(); np.fliplr(y); np.rollaxis(y,1); np.swapaxes(y,0,1); np.vsplit(y,2)[1]
np.array_split(y,4)[1]; np.lib.stride_tricks.sliding_window_view(y,(2,2))
np.ix_(y[0].astype(int))[0]; np.asarray_chkfinite(y); np.nan_to_num(y,copy=False)
np.asfortranarray(y); np.asfortranarray(y.T); np.ascontiguousarray(y); np.squeeze(y); np.pad(y,0)
np.concatenate([y]); np.stack([y]); np.column_stack([y]); np.einsum('ij',y); np.einsum('ij->ij',y)
np.einsum('ii->i',y); np.rot90(y,0); np.rot90(y,4); np.roll(y,0); y[...]; y[()]; y[True]; y.mT
np.matrix_transpose(y); np.take(y,0,0); np.sum(y,axis=()); np.maximum.reduce([y]); np.round(y,3)
np.around(y); math.prod([y]); np.triu(y,-9); np.where(True,y,0); np.permute_dims(y,(1,0))
np.block([[y]]); np.block(y); np.append(y,y[:0],0); np.delete(y,[],0); np.cumsum(y[None],0)[0]; y**1
np.tensordot(y,1.0,0); np.linalg.diagonal(y); np.copy(y); y.__array__()
"""
OF_TORCH = """
y.float(); y.to(torch.float32); y.to('cpu'); y.to(x); y.type_as(x); y.type(torch.float32)
torch.as_tensor(y); torch.asarray(y); y.contiguous(); y.data; y.detach(); +y; y.positive(); y.conj()
y.real; y.resolve_conj(); F.dropout(y,0.0); F.dropout(y,0.5,False); y.flatten(); y.flatten(0,0)
y.ravel(); y.squeeze(); F.pad(y,(0,0)); torch.einsum('ij->ji',y); torch.einsum('ij',y)
torch.einsum('ii->i',y); torch.diagonal(y); torch.diag(y); y.unfold(0,2,1); y.narrow(0,1,2)
y.chunk(2)[0]; y.split(2)[1]; y.unbind()[0]; y.select(0,1); torch.broadcast_to(y,(2,*y.shape))
torch.broadcast_tensors(y,y[0])[0]; torch.broadcast_tensors(y,y[0])[1]; y.cpu(); y.view_as(y)
y.reshape_as(y); y.expand_as(y); torch.atleast_2d(y); torch.atleast_3d(y)
torch.meshgrid(y[0],y[0],indexing='ij')[0]; y.t(); y.mT; y.H; y.movedim(0,1); y.unflatten(0,(2,3))
y.reshape(-1); y.t().reshape(-1); torch.from_numpy(y.numpy()); y.repeat(1,1); y.roll(0); y.flip(())
torch.diff(y,0); y.sum_to_size(y.shape); torch.cartesian_prod(y[0]); y.requires_grad_(False)
torch.tensor_split(y,2)[0]; y.clone(); y[...]; y[None]; y[True]; y[torch.tensor(1)]
torch.linalg.matrix_power(y,1); sum([y]); torch.vstack([y]); F.pixel_shuffle(y[None],1)
F.max_pool1d(y,1); F.unfold(y[None],1); F.interpolate(y[None],size=6); torch.rot90(y,0)
y.to_dense(); y.double().float()
"""
WRITES = ["y += 1; return z * 2", "z += 1; return y * 2"]


def calls(table):
    return re.split("; |\n", table.strip())


def served(folder, head, call, values):
    """How many of the two writes get an answer, which must be today's."""
    count = 0
    for write in WRITES:
        source = f"{head}\ndef f(x):\n    y = x * 1\n    z = {call}\n    {write}"
        function = load_source(folder, source).f
        # A library will not write to some of its views.
        if not isinstance(outcome(function, values)[0], type):
            with contextlib.suppress(Refusal):
                count += Seam(folder, function, values).agrees("shuffled", values)
    return count


def test_a_write_reaches_what_numpy_shares(tmp_path):
    values = np.linspace(1, 2, 36).reshape(6, 6)
    counts = [served(tmp_path, "import functools", each, values) for each in calls(OF_NUMPY)]
    assert sum(counts) > len(counts)


@pytest.mark.heavy
def test_a_write_reaches_what_pytorch_shares(tmp_path):
    values = pytest.importorskip("torch").linspace(1, 2, 36).reshape(6, 6)
    head = "import torch\nimport torch.nn.functional as F"
    counts = [served(tmp_path, head, each, values) for each in calls(OF_TORCH)]
    assert sum(counts) > len(counts)
