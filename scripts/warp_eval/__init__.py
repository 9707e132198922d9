"""The Python side of warp-eval: what must happen inside the target's interpreter."""
