"""Tells computing from the other things that a program spends time on."""

from __future__ import annotations

CODE, START_UP, BYTECODE, WAITING = "code", "start_up", "bytecode", "waiting"
COMPILING, PLOTTING, SLEEPING, IO = "compiling", "plotting", "sleeping", "io"

_MODULES = {
    COMPILING: """numba.core.dispatcher numba.core.compiler numba.core.caching llvmlite
        numba.np.ufunc.ufuncbuilder torch._dynamo.convert_frame torch._inductor.compile_fx
        jax._src.compiler triton.compiler cupy.cuda.compiler warp._src.build pyximport""",
    PLOTTING: """matplotlib mpl_toolkits pylab seaborn plotly bokeh altair holoviews mayavi vispy
        pyvista.plotting pandas.plotting pygame pyglet turtle tkinter""",
    IO: """pickle gzip bz2 lzma zipfile tarfile csv shutil pathlib logging sqlite3 urllib http
        numpy.lib.npyio numpy.lib._npyio_impl numpy.lib.format numpy.lib._format_impl scipy.io
        pandas.io h5py netCDF4 zarr xarray.backends astropy.io imageio PIL.ImageFile tifffile
        soundfile meshio torch.serialization""",
    WAITING: """threading selectors queue subprocess multiprocessing concurrent socket ssl""",
}
_BY_MODULE = {module: doing for doing, names in _MODULES.items() for module in names.split()}
_BY_CALLEE = {
    "sleep": SLEEPING,
    **dict.fromkeys(("system", "wait", "waitpid", "acquire", "recv", "select"), WAITING),
    **dict.fromkeys(("open", "print", "input", "flush", "fsync", "tofile", "fromfile"), IO),
    **dict.fromkeys(("read", "readline", "readlines", "write", "writelines"), IO),
}
_WRITING_BYTECODE = ("source_to_code", "_cache_bytecode", "_code_to_timestamp_pyc")
_PRECEDENCE = (BYTECODE, START_UP, COMPILING, PLOTTING, IO, WAITING, SLEEPING, CODE)


def of_library(file: str, module: str, function: str) -> str:
    if file.startswith("<frozen importlib"):
        return BYTECODE if function in _WRITING_BYTECODE else START_UP
    while module and module not in _BY_MODULE:
        module = module.rpartition(".")[0]
    return _BY_MODULE.get(module, CODE)


def of_callee(name: str, in_target: bool) -> str:
    doing = _BY_CALLEE.get(name.rpartition(".")[2], CODE)
    # A library sleeps only to look again whether someone else has finished.
    return WAITING if doing == SLEEPING and not in_target else doing


def prevailing(one: str, other: str) -> str:
    """A plot that imports a module is start-up, and one that writes its picture is plotting."""
    return min(one, other, key=_PRECEDENCE.index)
