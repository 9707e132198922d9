"""What counts as a hit, on every route."""

from __future__ import annotations

TOUCHING = 1e-9
"""A face this close to a ray's origin touches it. In mesh sizes."""

EDGE_ON = 1e-14
"""A face that shows a ray less area than this, over its squared distance, is not hit."""
