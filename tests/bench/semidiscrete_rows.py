"""Semi-discrete transport and mesh morphing beside pysdot."""

import time
from functools import cache, partial
from typing import Any

import numpy as np
from harness import Array, Bench, Result, Row, Run, time_peer
from pysdot import PowerDiagram
from pysdot.domain_types import ConvexPolyhedraAssembly, ScaledImage
from scipy import sparse
from scipy.sparse.linalg import spsolve


def sites_of(count: int, dimension: int) -> Array:
    return np.random.default_rng(count).random((count, dimension))


def unit_box(dimension: int) -> Any:
    box = ConvexPolyhedraAssembly()
    # The last number marks the walls as no site's; the default of -1 overflows in NumPy 2.
    box.add_box([0] * dimension, [1] * dimension, 1.0, 2**64 - 1)
    return box


def peer_solve(sites: Array, domain: Any) -> float:
    """The time of Kitagawa, Mérigot and Thibert's damped Newton method on pysdot's diagrams.

    pysdot's own loop is slower.
    """
    start = time.perf_counter()
    count = len(sites)
    weights = np.zeros(count)
    diagram = PowerDiagram(sites, weights, domain)
    now = diagram.der_integrals_wrt_weights()
    floor = min(now.v_values.min(), 1 / count) / 2
    while np.abs(excess := now.v_values - 1 / count).max() > 1e-3 / count:
        hessian = sparse.csr_matrix((now.m_values, now.m_columns, now.m_offsets))
        way = np.append(spsolve(hessian[:-1, :-1].tocsc(), -excess[:-1]), 0)
        for length in 0.5 ** np.arange(40):
            diagram.set_weights(weights + length * way)
            now = diagram.der_integrals_wrt_weights(stop_if_void=True)
            if now.error:
                continue
            shrunk = np.linalg.norm(now.v_values - 1 / count) / np.linalg.norm(excess)
            if now.v_values.min() >= floor and shrunk <= 1 - length / 2:
                break
        weights = weights + length * way
    return time.perf_counter() - start


@cache
def peer_in_box(count: int, dimension: int) -> float:
    return peer_solve(sites_of(count, dimension), unit_box(dimension))


def ours(bench: Bench, sites: Array, *more: str) -> Run:
    output = str(bench.scratch / "weights.npy")
    return bench.run("ot", "semidiscrete", bench.save("sites", sites), *more, "-o", output)


def mass_error(bench: Bench, sites: Array, domain: Any) -> float:
    """Of our weights, by the peer's diagram."""
    masses = PowerDiagram(sites, np.load(bench.scratch / "weights.npy"), domain).integrals()
    return float(np.abs(masses * len(sites) - 1).max())


def in_box(bench: Bench, count: int, dimension: int) -> Result:
    sites = sites_of(count, dimension)
    run = ours(bench, sites)
    error = mass_error(bench, sites, unit_box(dimension))
    return Result(run, peer_in_box(count, dimension), error, 1e-3)


def on_photograph(bench: Bench) -> Result:
    # With darker shadows the peer takes hundreds of short steps.
    grid = bench.photograph("camera", 512)
    grid = grid / grid.mean() + 0.5
    domain = ScaledImage([0, 0], [1, 1], grid / grid.mean())
    sites = sites_of(10_000, 2)
    run = ours(bench, sites, "--density", bench.save("density", grid), "--xy")
    return Result(run, peer_solve(sites, domain), mass_error(bench, sites, domain), 1e-3)


def one_diagram(bench: Bench) -> Result:
    sites = sites_of(20_000, 3)
    run = bench.run("bench-diagram", bench.save("sites", sites))
    diagram = PowerDiagram(sites, np.zeros(len(sites)), unit_box(3))
    seconds, answer = time_peer(diagram.der_integrals_wrt_weights)
    return Result(run, seconds, float(np.abs(run.report["masses"] / answer.v_values - 1).max()))


def tenfold(bench: Bench, count: int, dimension: int) -> Result:
    small = ours(bench, sites_of(count // 10, dimension))
    return Result(ours(bench, sites_of(count, dimension)), 15 * small.seconds, None)


def morph(bench: Bench) -> Result:
    names = ["spot.obj", "bob.obj"] if bench.data else []
    files = [f"{bench.data}/meshes/closed/{name}" for name in names]
    start = time.perf_counter()
    run = bench.once("ot-morph", *files, "--cells", "20000", "-o", str(bench.scratch / "out.ply"))
    whole = Run({"seconds": time.perf_counter() - start}, run.megabytes)
    return Result(whole, peer_in_box(20_000, 3), None)


ROWS = [
    Row("Semi-discrete, 100,000 sites in a square", 5, partial(in_box, count=100_000, dimension=2)),
    Row("Semi-discrete, 10,000 sites on a 512² photograph", 5, on_photograph),
    Row("Semi-discrete, one diagram of 20,000 sites in a cube", 2, one_diagram),
    Row("Semi-discrete, 20,000 sites in a cube", 20, partial(in_box, count=20_000, dimension=3)),
    Row(
        "Semi-discrete, 1,000,000 sites in a square (peer: 15 of ours at a tenth)",
        1,
        partial(tenfold, count=1_000_000, dimension=2),
        2048,
    ),
    Row(
        "Semi-discrete, 200,000 sites in a cube (peer: 15 of ours at a tenth)",
        1,
        partial(tenfold, count=200_000, dimension=3),
        2048,
    ),
    Row("Semi-discrete morph of spot to bob, 20,000 cells (peer: the cube)", 1, morph),
]
