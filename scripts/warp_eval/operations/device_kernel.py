"""The least work that needs all of a device: a context, memory, a module, a launch and a copy."""

import warp as wp

_COUNT = 256


# The call in the annotation is the one spelling that every release of Warp takes.
@wp.kernel(enable_backward=False)  # type: ignore[untyped-decorator]
def _square(values: wp.array(dtype=wp.int32)) -> None:  # type: ignore[valid-type]
    index = wp.tid()
    values[index] = index * index


def prove(device: str) -> None:
    values = wp.zeros(_COUNT, dtype=wp.int32, device=device)
    wp.launch(_square, dim=_COUNT, inputs=[values], device=device)
    if values.numpy().tolist() != [index * index for index in range(_COUNT)]:
        raise RuntimeError("a trivial kernel was launched, and its result did not come back")
