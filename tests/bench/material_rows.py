"""Material interpolation beside SciPy's nnls and POT, and its accuracy."""

from functools import cache

import numpy as np
import ot
from harness import Array, Bench, Result, Row, Study, time_peer
from scipy.optimize import nnls

SAMPLED_SLICES = (1, 6, 11)
"""The peer solves the green channel of these, and its time is scaled to all slices and channels."""
REACH = 3.3
PAIRS = (
    ("chm_orange", "vch_silk_blue"),
    ("cg_sunflower", "paper_white"),
    ("irid_flake_paint1_fine", "cc_ibiza_sunset"),
    ("chm_light_blue", "acrylic_felt_green"),
    ("ilm_solo_m_68", "satin_rosaline"),
    ("vch_golden_yellow", "cc_green_malachite"),
)


def files(bench: Bench, names: tuple[str, str]) -> list[str]:
    if not bench.data:
        raise SystemExit("the rows of measured materials need OT_TEST_DATA")
    return [str(bench.data / "brdf" / f"{name}_rgb.bsdf") for name in names]


def kernels(samples: Array, particles: Array) -> Array:
    """A column for each particle: its Gaussian of the chord, lowered to end at 0, of integral 1."""
    widths = particles[:, 3]
    rim = np.exp(-(REACH**2) / 2)
    bells = np.exp(-ot.dist(samples[:, :3], particles[:, :3]) / (2 * widths**2)) - rim
    matrix: Array = np.maximum(bells, 0) / (2 * np.pi * widths**2 * (1 - rim * (1 + REACH**2 / 2)))
    return matrix


@cache
def peer(bench: Bench) -> tuple[float, float]:
    """Its time, and by how much our fits are worse than its own, as a share of the function."""
    run = bench.once("bench-materials", *files(bench, PAIRS[1]), "-o", str(bench.scratch))
    seconds = excess = 0.0
    for number in SAMPLED_SLICES:
        clouds = []
        for end in (0, 1):
            samples = np.load(bench.scratch / f"samples_{number}_{end}.npy")
            particles = np.load(bench.scratch / f"particles_{number}_{end}.npy")
            matrix, values = kernels(samples, particles), samples[:, 3]
            scales = matrix.max(axis=0)
            taken, (heights, best) = time_peer(lambda: nnls(matrix / scales, values))  # noqa: B023
            ours = np.linalg.norm(matrix @ particles[:, 4] - values)
            seconds += taken
            excess = max(excess, (ours - best) / np.linalg.norm(values))
            clouds.append((particles[:, :3], heights / scales / (heights / scales).sum()))
        (x, a), (y, b) = clouds
        costs = np.arccos(np.clip(x @ y.T, -1, 1)) ** 2
        seconds += time_peer(lambda: ot.emd(a, b, costs, numItermax=10**9))[0]  # noqa: B023
    return seconds * 3 * run.report["slices"] / len(SAMPLED_SLICES), excess


def prepare(bench: Bench) -> Result:
    seconds, excess = peer(bench)
    return Result(bench.run("bench-materials", *files(bench, PAIRS[1])), seconds, excess, 0.005)


def preview(bench: Bench) -> Result:
    ours = bench.run("bench-materials", *files(bench, PAIRS[1]), "--coarse")
    return Result(ours, peer(bench)[0], None)


def turn(bench: Bench) -> None:
    print("| Incidence | Transport | Linear blend |\n|---|---|---|")
    for theta, ours, linear in bench.once("bench-materials", "--study").report["turn"]:
        print(f"| {theta}° | {ours:.2f} | {linear:.2f} |")


def measured(bench: Bench) -> None:
    print("| Materials | Ends | Ends, particles alone | Albedo |\n|---|---|---|---|")
    for pair in PAIRS:
        errors = bench.once("bench-materials", *files(bench, pair), "--study").report["errors"]
        print(f"| {', '.join(pair)} | {' | '.join(f'{error:.1%}' for error in errors)} |")


ROWS = [
    Row("Materials, preparing two measured ones", 10, prepare),
    Row("Materials, their preview", 10, preview),
]
STUDIES = [
    Study("Material study: the L1 error of a brushed metal turned half way", turn),
    Study("Material study: the worst errors of measured pairs, at 3° to 80°", measured),
]
