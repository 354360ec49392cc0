"""Exact transport beside POT's network simplex."""

from collections.abc import Callable
from functools import cache

import numpy as np
import ot
from harness import Array, Bench, Result, Row, Run, time_peer

Maker = Callable[[np.random.Generator, int], tuple[Array, Array]]


def uniform(dimension: int) -> Maker:
    return lambda rng, n: (rng.random((n, dimension)), rng.random((n, dimension)))


def clustered(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    def cloud() -> Array:
        points: Array = rng.random((8, 2))[rng.integers(8, size=n)] + rng.normal(0, 0.02, (n, 2))
        return points

    return cloud(), cloud()


def far_apart(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    return rng.random((n, 2)), rng.random((n, 2)) * [2, 0.5] + [10, 3]


PLANE = uniform(2)


@cache
def problem(make: Maker, n: int) -> tuple[Array, Array, Array, Array]:
    rng = np.random.default_rng(2027)
    return (*make(rng, n), rng.random(n), rng.random(n))


def solve_peer(a: Array, b: Array, costs: Array) -> tuple[float, float]:
    """POT with its iteration cap lifted. Building the matrix is not counted."""
    return time_peer(lambda: ot.emd2(a / a.sum(), b / b.sum(), costs, numItermax=10**10))


@cache
def peer_on_clouds(make: Maker, n: int, cost: str) -> tuple[float, float]:
    x, y, a, b = problem(make, n)
    return solve_peer(a, b, ot.dist(x, y, cost))


def compare(ours: Run, peer: tuple[float, float]) -> Result:
    return Result(ours, peer[0], abs(ours.report["cost"] / peer[1] - 1))


def beyond_peer(ours: Run) -> Result:
    """Too large for POT: set against its time for 10,000 points, and checked by the gap."""
    seconds, _ = peer_on_clouds(PLANE, 10_000, "sqeuclidean")
    return Result(ours, seconds, ours.report["duality_gap"] / ours.report["cost"])


def mass_flags(bench: Bench, a: Array, b: Array) -> list[str]:
    return ["--mass-a", bench.save("a", a), "--mass-b", bench.save("b", b)]


def clouds(make: Maker, n: int, cost: str = "sqeuclidean") -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        x, y, a, b = problem(make, n)
        files = [bench.save("x", x), bench.save("y", y), *mass_flags(bench, a, b)]
        ours = bench.run("ot", "exact", *files, "--cost", cost)
        return beyond_peer(ours) if n > 10_000 else compare(ours, peer_on_clouds(make, n, cost))

    return measure


def small_solves(n: int, count: int) -> Callable[[Bench], Result]:
    """Many different problems in one process, through each library's own call."""

    def measure(bench: Bench) -> Result:
        problems = np.random.default_rng(2027).random((count, 2, n, 3))
        ours = bench.run("bench-small-solves", bench.save("problems", problems))
        inputs = [
            (a[:, 2] / a[:, 2].sum(), b[:, 2] / b[:, 2].sum(), ot.dist(a[:, :2], b[:, :2]))
            for a, b in problems
        ]
        return compare(ours, time_peer(lambda: sum(ot.emd2(*one) for one in inputs)))

    return measure


def photographs(side: int) -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        a, b = (bench.photograph(name, side) for name in ("camera", "astronaut"))
        ours = bench.run("ot", "exact", bench.save("a", a), bench.save("b", b), "--grid")
        if side > 64:
            return beyond_peer(ours)
        cells = np.indices((side, side), dtype=float).reshape(2, -1).T
        return compare(ours, solve_peer(a.ravel(), b.ravel(), ot.dist(cells, cells)))

    return measure


def random_matrix(bench: Bench) -> Result:
    rng = np.random.default_rng(2027)
    costs, a, b = rng.random((4000, 4000)), rng.random(4000), rng.random(4000)
    ours = bench.run("ot", "exact", "--matrix", bench.save("c", costs), *mass_flags(bench, a, b))
    return compare(ours, solve_peer(a, b, costs))


ROWS = [
    Row("Exact, 10,000 weighted 2-D points", 20, clouds(PLANE, 10_000), 200),
    Row("Exact, two 64² photographs", 20, photographs(64), 200),
    Row("Exact, 5,000 solves of 30 points", 2, small_solves(30, 5000)),
    Row("Exact, 500 solves of 200 points", 2, small_solves(200, 500)),
    Row("Exact, 1,000 points", 5, clouds(PLANE, 1000)),
    Row("Exact, 4,000 3-D points", 5, clouds(uniform(3), 4000)),
    Row("Exact, 4,000 10-D points", 2, clouds(uniform(10), 4000)),
    Row("Exact, 4,000 clustered points", 5, clouds(clustered, 4000)),
    Row("Exact, 4,000 far-apart points", 5, clouds(far_apart, 4000)),
    Row("Exact, 4,000 points, Euclidean", 5, clouds(PLANE, 4000, "euclidean")),
    Row("Exact, 4,000 clustered points, Euclidean", 5, clouds(clustered, 4000, "euclidean")),
    Row("Exact, random 4,000² matrix", 5, random_matrix),
    Row("Exact, 100,000 2-D points (peer: 10,000)", 1, clouds(PLANE, 100_000), 1000),
    Row("Exact, two 256² photographs (peer: 10,000 points)", 1, photographs(256), 1000),
]
