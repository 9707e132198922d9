"""The functions that a pass wraps."""

from __future__ import annotations

from typing import NamedTuple

from warp_eval.messages import WorkloadRequest


class Site(NamedTuple):
    id: str
    path: str
    symbol: str
    line: int
    store: str


def wrapped_sites(request: WorkloadRequest) -> tuple[list[Site], set[int]]:
    """Those that are watched, then those that only the window needs; and which ones it counts."""
    sites = [Site(**seam) for seam in request["seams"]]
    scope = [Site(**seam) for seam in request["scope"] if request["window"]]
    if scope and request["mode"] == "sample":
        from warp_eval.target.top_level import could_name_a_run

        # A loop or a cell is one call, and marking it would move the lines that are sampled.
        scope = [site for site in scope if not could_name_a_run(site.symbol)]
    watched = [(site.path, site.symbol) for site in sites]
    sites += [site for site in scope if (site.path, site.symbol) not in watched]
    in_scope = {(site.path, site.symbol) for site in scope}
    return sites, {at for at, site in enumerate(sites) if (site.path, site.symbol) in in_scope}
