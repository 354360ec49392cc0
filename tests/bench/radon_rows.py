"""The Radon transform and its barycenters beside scikit-image."""

from functools import cache

import numpy as np
from entropic_rows import three_grids
from harness import Bench, Result, Row, Run, time_peer
from skimage import transform


@cache
def peer(bench: Bench, side: int) -> tuple[float, float]:
    """The times of one transform and one inverse, with half as many directions as ours."""
    angles = np.linspace(0, 180, side, endpoint=False)
    grid = three_grids(bench, side)[0]
    grid = grid * (np.hypot(*(np.indices(grid.shape) - side // 2)) < side // 2)
    forward, sinogram = time_peer(lambda: transform.radon(grid, angles))
    return forward, time_peer(lambda: transform.iradon(sinogram, angles))[0]


def ours(bench: Bench, side: int, work: str) -> Run:
    files = [bench.save(f"grid{k}", grid) for k, grid in enumerate(three_grids(bench, side))]
    return bench.run("bench-radon", *files, "--work", work)


def one_transform(bench: Bench) -> Result:
    run = ours(bench, 512, "transform")
    return Result(run, peer(bench, 512)[0], run.report["error"], 1e-4)


def preview(bench: Bench) -> Result:
    return Result(ours(bench, 512, "preview"), peer(bench, 512)[1], None)


def converged(bench: Bench) -> Result:
    forward, back = peer(bench, 1024)
    return Result(ours(bench, 1024, "all"), 3 * forward + 32 * back, None)


ROWS = [
    Row("Radon transform of 512²", 50, one_transform),
    Row("Radon barycenter of three 512² grids, a preview (peer: one inverse)", 20, preview),
    Row("Radon barycenters, 32 of three 1024² grids", 10, converged),
]
