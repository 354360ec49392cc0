"""Entropic transport beside POT, and the palette projection beside the machine's matrix rate."""

from collections.abc import Callable
from functools import cache

import numpy as np
import ot
import torch
from harness import Array, Bench, Result, Row, Run, matrix_rate, time_peer

ACCURACY = 1e-3
"""The L1 distance from the converged barycenter that both sides must reach."""
GAMMA = 0.004
THESIS_GRADIENT = 3.9e12
"""Operations in one gradient of the thesis's algorithm, at 128³ with ten palettes."""


def three_grids(bench: Bench, side: int) -> Array:
    grids = np.stack([bench.photograph(name, side) for name in ("camera", "astronaut", "cell")])
    scaled: Array = grids / grids.sum(axis=(1, 2), keepdims=True)
    return scaled


@cache
def our_barycenter(bench: Bench, side: int, blur: float) -> tuple[Run, float, Array]:
    """The run at default settings, its distance from the converged answer, and that answer."""
    files = [bench.save(f"grid{k}", grid) for k, grid in enumerate(three_grids(bench, side))]
    output = bench.scratch / "barycenter.npy"
    command = ["barycenter", *files, "--blur", str(blur), "--device", "cpu", "-o", str(output)]
    bench.run("ot", *command, "--tolerance", "1e-5")
    converged = np.load(output)
    ours = bench.run("ot", *command)
    return ours, float(np.abs(np.load(output) - converged).sum()), converged


def wide_blur(side: int) -> float:
    return float(np.sqrt(GAMMA / 2)) * (side - 1)


def peer_barycenter(bench: Bench, side: int, iterations: int) -> tuple[float, float]:
    """POT on PyTorch in double: its time, and its distance from the converged answer."""
    grids = torch.tensor(three_grids(bench, side))
    seconds, answer = time_peer(
        lambda: ot.bregman.convolutional_barycenter2d(
            grids, GAMMA, numItermax=iterations, stopThr=0, warn=False
        )
    )
    converged = our_barycenter(bench, side, wide_blur(side))[2]
    return seconds, float(np.abs(answer.numpy() - converged).sum())


@cache
def peer_iterations(bench: Bench) -> int:
    """The fewest that are accurate enough, to 4%. They do not depend on the resolution."""
    low, high = 1, 1024
    while high > 1.04 * low + 1:
        middle = round(np.sqrt(low * high))
        enough = peer_barycenter(bench, 256, middle)[1] <= ACCURACY
        low, high = (low, middle) if enough else (middle, high)
    return high


def wide_barycenter(side: int) -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        ours, error, _ = our_barycenter(bench, side, wide_blur(side))
        seconds, peer_error = peer_barycenter(bench, side, peer_iterations(bench))
        # The converged answer is ours, so the peer must come near it too.
        return Result(ours, seconds, error if peer_error < 2 * ACCURACY else peer_error, ACCURACY)

    return measure


def sharp_barycenter(bench: Bench) -> Result:
    ours, error, _ = our_barycenter(bench, 512, 1)
    grids = torch.tensor(three_grids(bench, 256)).float()
    seconds, _ = time_peer(
        lambda: ot.bregman.convolutional_barycenter2d(
            grids, 0.0002, method="sinkhorn_log", numItermax=5, warn=False
        )
    )
    return Result(ours, seconds / 5, error, ACCURACY)


def sinkhorn(threshold: float, metric: str = "sqeuclidean") -> Callable[[Bench], Result]:
    """We are held to the L1 marginal error that POT reaches at its own threshold."""

    def measure(bench: Bench) -> Result:
        rng = np.random.default_rng(2027)
        x, y, a, b = *rng.random((2, 4000, 2)), *rng.dirichlet(np.full(4000, 3.0), 2)
        costs = ot.dist(x, y, metric)
        seconds, plan = time_peer(
            lambda: ot.sinkhorn(a, b, costs, 0.01, numItermax=10**6, stopThr=threshold)
        )
        reached = np.abs(plan.sum(axis=0) - b).sum() + np.abs(plan.sum(axis=1) - a).sum()
        files = [bench.save("x", x), bench.save("y", y)]
        masses = ["--mass-a", bench.save("a", a), "--mass-b", bench.save("b", b)]
        options = ["--cost", metric, "--epsilon", "0.01", "--tolerance", str(reached)]
        ours = bench.run("ot", "sinkhorn", *files, *masses, *options)
        return Result(
            ours, seconds, abs(ours.report["cost"] / (plan * costs).sum() - 1), 10 * reached
        )

    return measure


def palette_files(bench: Bench) -> list[str]:
    """A photo and ten references: from OT_TEST_DATA, or else tinted noise."""
    if bench.data:
        names = ("scenes/china.jpg", "warm", "green", "blue")
        return [str(bench.data / "photos" / name) for name in names]
    files = []
    for k in range(11):
        tone, *hues = (bench.photograph(f"{k}{channel}", 512) for channel in "trgb")
        tint = np.random.default_rng(k).random(3)
        pixels = (2 * tone[..., None] + np.dstack(hues)) * (0.5 + tint)
        levels = (255 * pixels / pixels.max()).astype(np.uint8)
        path = bench.scratch / f"{k}.ppm"
        path.write_bytes(b"P6 512 512 255\n" + levels.tobytes())
        files.append(str(path))
    return files


def palette(*options: str) -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        ours = bench.run("ot-palette", *palette_files(bench), "--device", "cpu", *options)
        return Result(ours, THESIS_GRADIENT / matrix_rate(), None)

    return measure


ROWS = [
    Row("Barycenter of three 256² grids", 20, wide_barycenter(256)),
    Row("Barycenter of three 512² grids", 20, wide_barycenter(512)),
    Row("Barycenter of three 1024² grids", 20, wide_barycenter(1024)),
    Row("Barycenter, 512², one cell of blur (peer: one iteration at 256²)", 1, sharp_barycenter),
    Row("Sinkhorn, 4,000² points, threshold 1e-8", 10, sinkhorn(1e-8)),
    Row("Sinkhorn, 4,000² points, threshold 1e-6", 10, sinkhorn(1e-6)),
    Row("Sinkhorn, 4,000² points, Euclidean, threshold 1e-6", 2, sinkhorn(1e-6, "euclidean")),
    Row("Palette, 10 references, 128³ bins (peer: one gradient)", 1, palette(), 2000),
    Row("Palette, the window's first preview", 20, palette("--bins", "21", "--blur", "10.2")),
]
