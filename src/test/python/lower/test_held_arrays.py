"""An array that a list or an object holds is still the one that the function goes on with."""

import collections
import functools

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from lower.differential import Seam, load_source
from warp_eval.lower import Refusal

pytestmark = pytest.mark.usefixtures("any_share", "only_as_a_whole")

VALUES = np.linspace(0, 1, 20)
HISTORIES = {
    "after each step": """
        for _ in range(n):
            x = x / 2 + 1
            kept.append(x)""",
    "before each step": """
        for _ in range(n):
            kept.append(x)
            x = x / 2 + 1""",
    "one that the host computes": """
        for _ in range(n):
            x = np.fft.irfft(np.fft.rfft(x * 2))
            kept.append(x)""",
    "in a branch": """
        x = x * 2
        if n > 3:
            x = x / 2 + 1
            kept.append(x)""",
    "an older one, and a new one in each turn": """
        y = x * 2
        for k in range(n):
            if y[k] > 0.4:
                return y, kept
            kept.append(y)
            kept.append(x * k)""",
    "two that swap, and a view": """
        y = x * 3
        for k in range(n):
            kept.append(x)
            x, y = y, x + y
            if k % 2:
                kept.append(y[1:])""",
}
FILLED = """
        for _ in range(n):
            x = x / 2
            kept.append(x)
        """
DIAGONAL = "sparse.csr_matrix((w, np.arange(len(w)), np.arange(len(w) + 1)))"
MATRIX = f"""
        w = x * 2
        m = {DIAGONAL}
        """
WRITTEN_THOUGH_KEPT = {
    "by the next turn": """
        x = x * 2
        for _ in range(n):
            x += 1
            x = x / 2
            kept.append(x)""",
    "an argument": """
        x += 1
        for _ in range(n):
            kept.append(x)
            x = x * 2""",
    "under a view that may be a copy": """
        x = x * 2
        for _ in range(n):
            x += 1
            kept.append(np.broadcast_to(x, (3, len(x))))""",
    "under such a view, by the next turn": """
        x = x * 2
        for _ in range(n):
            x += 1
            x = x / 2
            kept.append(np.ascontiguousarray(x))""",
    "in another container": """
        x, last = x * 2, collections.deque(maxlen=3)
        for _ in range(n):
            x += 1
            last.append(x)
        x = sum(last) * 2""",
    "a row that threads append": """
        y = x[:, None] * np.arange(3)
        kept = [y[i] for i in range(len(y))]
        y += 1""",
    "a row that each thread fills again": """
        row = np.zeros(3)
        for i in range(len(x)):
            row[:] = x[i]
            kept.append(row)""",
    "a list that a thread appends": """
        for i in range(len(x)):
            pair = [float(x[i]), 1.0]
            kept.append(pair)
            pair[1] = 5.0""",
    "a list of arrays": """
        for k in range(n):
            both = [x * k]
            kept.append(both)
            both.append(x * 2)""",
    "through a subscript": FILLED + "kept[-1][2] = 5",
    "through a loop's name": FILLED + "for each in kept: each += 1",
    "after it is taken out": FILLED + "y = kept.pop(); y += 1",
    "through a name that a loop carries": FILLED
    + """y = kept[1]
        for _ in range(n):
            y += 1
            y = y * 2
        x = x + y""",
    "through its object": MATRIX + "entries = m.data; entries *= 3; x = m @ x + 1",
    "before its object is used": MATRIX + "w *= x; x = m @ x + 1",
    "before its object's next turn": MATRIX
    + """for _ in range(n):
            x = m @ x + 1
            w *= 0.5""",
    "before its object is returned": MATRIX + "kept.append(m.T); w *= x; x = w + 1",
}
SERVED = {
    "a copy in each turn": """
        x = x * 2
        for _ in range(n):
            x += 1
            kept.append((x.copy(), x[x > 2], x.tolist()))""",
    "a new array is written, and kept by the next turn": """
        for k in range(n):
            kept.append(x)
            x = x + 1
            x[0] = k""",
    "threads append new rows": """
        for i in range(len(x)):
            row = x[i] * np.arange(3)
            row[0] = 1
            if x[i] > 0.3:
                kept.append(row)""",
    "an object is made anew after each write": f"""
        w = x * 2
        for _ in range(n):
            x = {DIAGONAL} @ x + 1
            w *= 0.5""",
    "each turn's object has its own array": f"""
        for k in range(n):
            w = x * k
            kept.append({DIAGONAL})
        kept = [m.toarray() for m in kept]""",
}

OF_A_GIVEN_MATRIX = {
    "its entries are written": "m.data *= x; return m @ x * 2",
    "a library writes them": "d = m.data; y = d * x\n    m.setdiag(x + 2)\n    return y + d",
}


def keeping(folder, body):
    source = f"""
    import collections
    from scipy import sparse
    def f(x, n):
        kept = []{body}
        return x, kept"""
    return Seam(folder, load_source(folder, source).f, VALUES, 5)


def sharing(result, arguments, _printed):
    arrays = [arguments["x"], result[0], *result[1]]
    return [[np.shares_memory(a, b) for a in arrays] for b in arrays]


@pytest.mark.parametrize("back_end", ["shuffled", "numpy"])
@pytest.mark.parametrize("name", HISTORIES)
def test_results_share_memory_as_todays_do(tmp_path, name, back_end):
    seam = keeping(tmp_path, HISTORIES[name])
    for turns in (0, 2, 7):
        assert seam.agrees(back_end, VALUES, turns)
        today, ours = seam.outcomes(back_end, (VALUES, turns))
        assert sharing(*ours) == sharing(*today)


def test_warps_arrays_are_told_apart_though_their_memory_is_used_again(tmp_path):
    seam = keeping(tmp_path, HISTORIES["two that swap, and a view"])
    assert seam.agrees("warp", VALUES, 30)


@pytest.mark.parametrize("name", WRITTEN_THOUGH_KEPT)
def test_a_write_that_one_side_would_miss_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match=r"written in place|writes to|after writing|changed after"):
        keeping(tmp_path, WRITTEN_THOUGH_KEPT[name])


@pytest.mark.parametrize("back_end", ["shuffled", "numpy"])
@pytest.mark.parametrize("name", SERVED)
def test_a_write_that_nothing_held_can_see_is_served(tmp_path, name, back_end):
    assert keeping(tmp_path, SERVED[name]).agrees(back_end, VALUES, 7)


def test_the_caller_can_write_to_an_object_that_it_is_given(tmp_path):
    seam = keeping(tmp_path, MATRIX + "kept.append(m)")
    _, (result, _, _) = seam.outcomes("shuffled", (VALUES, 5))
    assert result[1][0].data.flags.writeable


def test_rows_of_an_argument_are_not_handed_back_as_copies(tmp_path):
    rows = "rows = [x[i, None] for i in range(len(x)) if x[i] > 0.3]"
    with pytest.raises(Refusal, match="a copy where NumPy may give a view"):
        keeping(tmp_path, f"; {rows}; kept = rows")
    assert keeping(tmp_path, f"; {rows}\n        x = np.array(rows) * 2").agrees(
        "shuffled", VALUES, 1
    )


@pytest.mark.parametrize("name", OF_A_GIVEN_MATRIX)
def test_a_given_object_and_its_array_may_not_part(tmp_path, name):
    function = load_source(tmp_path, f"def f(m, x):\n    {OF_A_GIVEN_MATRIX[name]}").f
    with pytest.raises(Refusal, match=r"would miss a write|may only read"):
        Seam(tmp_path, function, sparse.csr_matrix(np.diag(VALUES + 1)), VALUES)


def test_a_given_object_is_used_beside_a_written_argument(tmp_path):
    function = load_source(tmp_path, "def f(m, x):\n    x *= 2\n    x += m @ x").f
    given = sparse.csr_matrix(np.diag(VALUES + 1)), VALUES
    serve = Seam(tmp_path, function, *given).route("shuffled")
    ours, todays = VALUES.copy(), VALUES.copy()
    function(given[0], todays)
    assert serve({"m": given[0], "x": ours}) is None
    np.testing.assert_allclose(ours, todays)


def test_a_library_may_not_write_to_an_array_without_axes_even_its_old_value(tmp_path):
    source = "def f(x, w):\n    np.maximum(w, 0.0, out=w)\n    return x * w"
    with pytest.raises(Refusal, match="may only read"):
        Seam(tmp_path, load_source(tmp_path, source).f, VALUES, np.array(0.5))


def diagonal(entries):
    return sparse.csr_matrix((entries, np.arange(len(entries)), np.arange(len(entries) + 1)))


def buried(matrix):
    operator = aslinearoperator(matrix)
    for _ in range(4):
        operator = operator * 2
    return operator


HOLDERS = {
    "a matrix": diagonal,
    "far inside an object": lambda entries: buried(diagonal(entries)),
    "a closure": lambda entries: LinearOperator(
        (len(entries),) * 2, lambda v: v * entries, dtype=float
    ),
}
SCALED_FIRST = "def f(m, x):\n    x *= 2\n    return m @ x + 1"


@pytest.mark.parametrize("back_end", ["shuffled", "numpy"])
@pytest.mark.parametrize("name", HOLDERS)
def test_a_later_call_whose_object_holds_the_written_array_is_declined(tmp_path, name, back_end):
    function, holder_of = load_source(tmp_path, SCALED_FIRST).f, HOLDERS[name]
    serve = Seam(tmp_path, function, holder_of(VALUES + 1), VALUES).route(back_end)
    x, other = VALUES.copy(), holder_of(VALUES + 1)
    np.testing.assert_allclose(serve({"m": other, "x": x}), function(other, VALUES.copy()))
    assert serve({"m": holder_of(x[::-1][::-1]), "x": x}) is NotImplemented
    np.testing.assert_array_equal(x, VALUES * 2)


def test_an_array_far_inside_a_captured_object_is_found(tmp_path):
    x = VALUES.copy()
    operator = buried(LinearOperator((len(x),) * 2, functools.partial(np.multiply, x), dtype=float))
    with pytest.raises(Refusal, match="would miss a write"):
        Seam(tmp_path, load_source(tmp_path, SCALED_FIRST).f, operator, x)


def test_a_written_list_is_not_shown_with_its_old_numbers(tmp_path):
    source = """
    def f(m, table):
        for i in range(len(table)):
            table[i] *= 2
        return m @ np.array(table)"""
    function, table = load_source(tmp_path, source).f, VALUES.tolist()
    serve = Seam(tmp_path, function, HOLDERS["a closure"](VALUES), table).route("shuffled")
    assert serve({"m": HOLDERS["a closure"](VALUES), "table": table}) is not NotImplemented
    assert serve({"m": HOLDERS["a closure"](table), "table": table}) is NotImplemented


@pytest.mark.parametrize("back_end", ["shuffled", "numpy"])
def test_a_write_that_a_library_makes_only_in_a_later_call_gives_no_answer(tmp_path, back_end):
    function = load_source(tmp_path, "def f(m, w):\n    return m.count_nonzero() * w + 1").f
    in_order = diagonal(VALUES + 1)
    seam = Seam(tmp_path, function, in_order, VALUES)
    served = seam.route(back_end)({"m": in_order, "w": in_order.data})
    np.testing.assert_allclose(served, function(in_order, in_order.data))
    # SciPy sorts the entries of such a matrix, in place, before it counts them.
    one_row = sparse.csr_matrix((VALUES + 1, np.arange(20)[::-1].copy(), [0, 20]))
    with pytest.raises(Exception, match="outside what this route was compiled for"):
        seam.route(back_end)({"m": one_row, "w": one_row.data})


LOOP = "y = x + 1\n    for each in m:\n        y = y + each[0]\n    return y"
LOOKED_INTO = {
    "by a loop": (LOOP, lambda x: collections.deque([VALUES, x[5:]])),
    "records": (LOOP, lambda x: x.view([("a", float)])),
    "an array without axes": ("return x * m", lambda x: x[5:6].reshape(())),
    "a masked array": ("return x + np.ma.median(m)", np.ma.array),
    "an array of objects": ("return x + np.stack(m)[0]", lambda x: np.array([x, 0], object)[:1]),
    "a bound method": ("return x + m()", lambda x: x.sum),
}


def served_with(folder, body, holder_of):
    function = load_source(folder, f"def f(m, x):\n    {body}").f
    seam = Seam(folder, function, load=lambda: {"m": holder_of(VALUES + 1), "x": VALUES + 2})
    return function, seam.route("shuffled")


@pytest.mark.parametrize("name", LOOKED_INTO)
def test_whatever_the_host_looks_into_may_not_hold_the_written_array(tmp_path, name):
    body, holder_of = LOOKED_INTO[name]
    function, serve = served_with(tmp_path, f"x *= 2\n    {body}", holder_of)
    x, other = VALUES.copy(), holder_of(VALUES + 3)
    np.testing.assert_allclose(serve({"m": other, "x": x}), function(other, VALUES.copy()))
    assert serve({"m": holder_of(x), "x": x}) is NotImplemented


def test_a_store_by_the_host_into_an_input_gives_no_answer(tmp_path):
    _, serve = served_with(tmp_path, "m[len(x) - 3] = 7\n    return x + 1", memoryview)
    x = VALUES.copy()
    np.testing.assert_allclose(serve({"m": memoryview(VALUES + 3), "x": x}), x + 1)
    with pytest.raises(Exception, match="outside what this route was compiled for"):
        serve({"m": memoryview(x), "x": x})


CALLED_BACK = """
    from scipy.sparse.linalg import LinearOperator
    gain = 1.0
    class Settings:
        gain = 1.0
    def operator_of(settings):
        return LinearOperator((20, 20), lambda v: v * gain * settings.gain, dtype=float)
    def sets_an_attribute(m, settings, x):
        settings.gain = 3.0
        return m @ x + x * 2
    def sets_a_global(m, x):
        global gain
        gain = gain + 3
        return m @ x + x * 2
"""


def test_an_object_that_calls_back_may_not_miss_what_was_set(tmp_path):
    module = load_source(tmp_path, CALLED_BACK)

    def call(is_shared=False):
        settings = module.Settings()
        operator = module.operator_of(settings if is_shared else module.Settings())
        return {"m": operator, "settings": settings, "x": VALUES}

    serve = Seam(tmp_path, module.sets_an_attribute, load=call).route("shuffled")
    np.testing.assert_allclose(serve(call()), module.sets_an_attribute(**call()))
    assert serve(call(is_shared=True)) is NotImplemented
    with pytest.raises(Refusal, match="would miss a write"):
        Seam(tmp_path, module.sets_an_attribute, load=lambda: call(is_shared=True))
    with pytest.raises(Refusal, match="would miss a write"):
        Seam(tmp_path, module.sets_a_global, load=lambda: {"m": call()["m"], "x": VALUES})
