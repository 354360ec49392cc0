"""The GPU back end beside POT and GeomLoss on the same card. Each row's peer is the faster one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import ot
import torch
from entropic_rows import (
    ACCURACY,
    GAMMA,
    our_barycenter,
    palette_files,
    peer_iterations,
    three_grids,
    wide_blur,
)
from harness import Bench, Result, Row, time_peer
from shape_rows import large_files

THESIS_PRODUCTS = 60 * 4
"""Products with the kernel, for each histogram, in one gradient of the thesis's algorithm."""


def time_on_card(work: Callable[[], Any]) -> float:
    """After a run that compiles its kernels, and until its answer is in main memory."""
    work().cpu()
    return time_peer(lambda: work().cpu())[0]


def barycenter(side: int, card: str = "cuda") -> Callable[[Bench], Result]:
    """GeomLoss runs at its defaults, which debias and do not converge, so it is not checked."""

    def measure(bench: Bench) -> Result:
        from geomloss import ImagesBarycenter

        grids, blur, output = three_grids(bench, side), wide_blur(side), bench.scratch / "gpu.npy"
        stack = bench.save("grids", grids)
        ours = bench.once("bench-gpu", stack, "--blur", str(blur), "-o", str(output))
        error = float(np.abs(np.load(output) - our_barycenter(bench, side, blur)[2]).sum())
        steps = peer_iterations(bench)
        doubles = torch.tensor(grids, device=card)
        pot = time_on_card(
            lambda: ot.bregman.convolutional_barycenter2d(
                doubles, GAMMA, numItermax=steps, stopThr=0, warn=False
            )
        )
        weights = torch.full((1, 3), 1 / 3, device=card)
        geomloss = time_on_card(
            lambda: ImagesBarycenter(doubles[None].float(), weights, blur=blur / side)
        )
        print(f"<!-- {ours.report['card']}: POT {pot:.3g} s, GeomLoss {geomloss:.3g} s -->")
        return Result(ours, min(pot, geomloss), error, ACCURACY)

    return measure


def gradient_seconds(side: int, count: int, card: str = "cuda") -> float:
    """Neither peer has barycenters in 3-D, so this is one gradient of the thesis's algorithm on
    their kernels: POT's dense product along each axis, in double, or GeomLoss's soft minimum."""
    from geomloss._legacy.utils import softmin_grid

    cubes = torch.rand((count, side, side, side), device=card, dtype=torch.float64)
    kernel = torch.rand((side, side), device=card, dtype=torch.float64)
    logs = cubes[None].float()

    def dense(values: Any) -> Any:
        for _ in range(3):
            values = (values @ kernel).permute(0, 3, 1, 2)
        return values

    def ten(product: Callable[[], Any]) -> float:
        return time_on_card(lambda: sum(product().sum() for _ in range(10)))

    fastest = min(ten(lambda: dense(cubes)), ten(lambda: softmin_grid((2 / side) ** 2, 2, logs)))
    return THESIS_PRODUCTS * fastest / 10


def palette(bench: Bench) -> Result:
    ours = bench.run("ot-palette", *palette_files(bench), "--device", "gpu")
    return Result(ours, gradient_seconds(128, 10), None)


def shape(bench: Bench) -> Result:
    ours = bench.run("ot-shape", *large_files(bench), "--resolution", "192", "--device", "gpu")
    return Result(ours, gradient_seconds(192, 6), None)


ROWS = [
    Row("GPU: barycenter of three 1024² grids", 2, barycenter(1024), max_seconds=0.03),
    Row("GPU: palette, 10 references, 128³ (peer: one gradient)", 2, palette, max_seconds=0.5),
    Row("GPU: shape, six solids, 192³ (peer: one gradient)", 2, shape, max_seconds=1),
]
