"""Shape completion: its time beside the machine's matrix rate, and how well it completes."""

from collections.abc import Callable
from functools import cache

import numpy as np
from harness import Array, Bench, Result, Row, Study, matrix_rate

THESIS_GRADIENT = 11.7e12
"""Operations in one gradient of the thesis's algorithm, at 192³ with six shapes."""
SIDES = ("1,0.2,0.3", "0.2,1,-0.25", "-0.3,-1,0.3", "0,0.2,1")


def solids(side: int) -> list[Array]:
    """Six unlike shapes that together fill their cube."""
    x, y, z = (np.indices((side,) * 3) + 0.5) / side * 2 - 1
    ring = np.hypot(x, z)
    middle = np.sort(np.abs([x, y, z]), axis=0)
    shapes = [
        x**2 + y**2 + z**2 < 0.6,
        (abs(x) < 0.9) & (abs(y) < 0.3) & (abs(z) < 0.55),
        (ring - 0.7) ** 2 + y**2 < 0.06,
        (ring < 0.45 * (1 - y)) & (abs(y) < 0.9),
        (middle[1] < 0.22) & (middle[2] < 0.95),
        (x / 0.4) ** 2 + (y / 0.6) ** 2 + (z / 0.95) ** 2 < 1,
    ]
    return [shape.astype(np.float64) for shape in shapes]


def sample_chairs(bench: Bench, side: int) -> list[Array]:
    """Six of ot-shape's own chairs, which are much alike."""
    chairs = []
    for number in range(2, 8):
        path = bench.scratch / "chair.npy"
        options = ["--cut", "none", "--resolution", str(side - 12), "-o", str(path)]
        bench.once("ot-shape", "--sample", str(number), *options)
        chair = np.load(path)
        low = (side + 16 - np.array(chair.shape)) // 2
        chairs.append(np.pad(chair, np.stack([low, side + 16 - low - chair.shape], axis=1)))
    return chairs


def cut(density: Array, rng: np.random.Generator, ball: bool) -> Array:
    """The region that is left when a plane or a ball takes 30% of the mass."""
    places = (np.indices(density.shape).T + 0.5) / density.shape * 2 - 1
    way = rng.normal(size=3)
    way /= np.linalg.norm(way)
    depth = (-np.linalg.norm(places - 0.6 * way, axis=-1) if ball else places @ way).T
    order = np.argsort(depth, axis=None)
    last = order[np.searchsorted(np.cumsum(density.ravel()[order]), 0.7 * density.sum())]
    return np.asarray(depth <= depth.ravel()[last], dtype=np.float64)


def known_case(
    bench: Bench, shapes: list[Array], seed: int
) -> tuple[list[str], Array, Array, Array]:
    """The files, random weights, what a cut leaves of their barycenter, and its mask."""
    rng = np.random.default_rng(seed)
    files = [bench.save(f"member{k}", shape) for k, shape in enumerate(shapes)]
    weights = rng.dirichlet(np.ones(len(shapes)))
    path = bench.scratch / "barycenter.npy"
    bench.once(
        "ot", "barycenter", *files, "--weights", ",".join(map(str, weights)), "-o", str(path)
    )
    density = np.load(path)
    mask = cut(density, rng, ball=seed % 3 == 2)
    return files, weights, density * mask, mask


def recovery(bench: Bench) -> None:
    print("| Family | Mask and pose given | Both estimated |\n|---|---|---|")
    for name, shapes in (
        ("Unlike solids", solids(64)),
        ("Sample chairs", sample_chairs(bench, 64)),
    ):
        errors = []
        for seed in range(6):
            files, weights, partial, mask = known_case(bench, shapes, seed)
            given = [bench.save("partial", partial), "--mask", bench.save("mask", mask)]
            moved = bench.save("moved", np.pad(partial, ((3, 0), (0, 5), (7, 1))))
            runs = [
                bench.once("ot-shape", *given, *files, "--align", "none"),
                bench.once("ot-shape", moved, *files),
            ]
            errors.append([abs(run.report["weights"] - weights).max() for run in runs])
        cells = [
            f"{np.median(each):.3f}, at worst {max(each):.3f}" for each in np.transpose(errors)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def leave_one_out(bench: Bench) -> None:
    families = {"Sample chairs": [["--sample", str(k + 1)] for k in range(7)]}
    if bench.data:
        files = sorted(map(str, (bench.data / "meshes" / "chairs").glob("*.obj")))
        families["Real chairs"] = [[name, *sorted(set(files) - {name})] for name in files]
    print("| Family | Region | Transport | Euclidean | Nearest |\n|" + "---|" * 5)
    for name, cases in families.items():
        for region, flags in (("Given", []), ("Estimated", ["--blind"])):
            scores = [
                bench.once(
                    "ot-shape",
                    *case,
                    "--cut",
                    "plane",
                    f"--cut-at={SIDES[(k + turn) % 4]}",
                    *flags,
                    "--resolution",
                    "96",
                ).report["iou"]
                for k, case in enumerate(cases)
                for turn in (0, 2)
            ]
            means = [f"{np.mean([score[key] for score in scores]):.3f}" for key in scores[0]]
            print(f"| {name} | {region} | {' | '.join(means)} |", flush=True)


@cache
def large_files(bench: Bench) -> list[str]:
    """A cut barycenter and its six shapes, all 192³."""
    small = solids(48)
    _, _, partial, _ = known_case(bench, small, 3)
    large = [partial.repeat(4, 0).repeat(4, 1).repeat(4, 2), *solids(192)]
    return [bench.save(f"large{k}", shape) for k, shape in enumerate(large)]


def timed(program: str, large: bool, *options: str) -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        files = large_files(bench) if large else []
        device = ["--device", "cpu"] if program == "ot-shape" else []
        ours = bench.run(program, *files, "--resolution", "192", *device, *options)
        return Result(ours, THESIS_GRADIENT / matrix_rate(), None)

    return measure


ROWS = [
    Row("Shape, six solids that fill 192³ (peer: one gradient)", 1, timed("ot-shape", True), 4000),
    Row("Shape, their first preview", 50, timed("bench-shape-preview", True)),
    Row("Shape, a dragged weight", 200, timed("bench-shape-preview", True, "--drags", "10")),
    Row("Shape, the sample at 192", 1, timed("ot-shape", False), 4000),
    Row("Shape, the sample's first preview", 50, timed("bench-shape-preview", False)),
]
STUDIES = [
    Study("Shape study: the largest error in a known barycenter's weights", recovery),
    Study("Shape study: mean IoU in the cut, leaving one out", leave_one_out),
]
