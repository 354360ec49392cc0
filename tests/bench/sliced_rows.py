"""Sliced and fluid transport beside POT, and beside the times that others have published."""

import numpy as np
import ot
from harness import Array, Bench, Result, Row, published, time_peer
from skimage import io, transform


def distance(bench: Bench) -> Result:
    random = np.random.default_rng(1)
    clouds = [random.normal(size=(1_000_000, 3)), 2 * random.normal(size=(1_000_000, 3))]
    files = [bench.save(f"cloud{k}", cloud) for k, cloud in enumerate(clouds)]
    run = bench.run("ot", "sliced", *files, "--directions", "20")
    seconds, root = time_peer(lambda: ot.sliced_wasserstein_distance(*clouds, n_projections=20))
    # The two sides draw different directions, along all of which these clouds look alike.
    return Result(run, seconds, abs(run.report["cost"] / root**2 - 1), 0.01)


def pixels(bench: Bench, k: int) -> Array:
    """1280×1024 of them, with 256 levels."""
    if not bench.data:
        picture = np.stack([bench.photograph(f"{k}{c}", 512) for c in "rgb"], axis=-1)
    else:
        picture = io.imread(sorted((bench.data / "photos" / ["warm", "blue"][k]).iterdir())[0])
    resized = transform.resize(picture[..., :3] / picture.max(), (1024, 1280))
    levels: Array = np.round(255 * resized).reshape(-1, 3)
    return levels


def colours(bench: Bench) -> Result:
    run = bench.run("bench-colours", *[bench.save(f"pixels{k}", pixels(bench, k)) for k in (0, 1)])
    # The result's sliced distance from the target, which is to be less than one level of 255.
    return Result(run, published(15.9), run.report["binned"], 1)


def barycenter(bench: Bench) -> Result:
    random = np.random.default_rng(2)
    files = [bench.save(f"cloud{k}", random.random((40_000, 2)) ** (k + 1)) for k in range(3)]
    return Result(bench.run("ot", "sliced-barycenter", *files), 18, None)


def fluid(bench: Bench) -> Result:
    files = [bench.save(name, bench.photograph(name, 256)) for name in ("camera", "astronaut")]
    run = bench.run("ot", "fluid", *files)
    exact = bench.once("ot", "exact", *files, "--grid").report["cost"]
    return Result(run, 120, abs(run.report["cost"] / exact - 1), 0.02)


ROWS = [
    Row("Sliced distance, 1,000,000 points in 3-D, 20 directions", 50, distance),
    Row("Sliced colour transfer, 1280×1024, 100 slices (peer: OTColorTransfer)", 20, colours),
    Row("Sliced barycenter of three clouds of 40,000 points (peer: the thesis)", 20, barycenter),
    Row("Fluid interpolation at 256², 32 steps (peer: the thesis)", 10, fluid),
]
