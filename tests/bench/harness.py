"""What every benchmark shares: running both sides, checking that they agree, and the table."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Run:
    """One of our programs' JSON report and peak memory."""

    report: dict[str, Any]
    megabytes: float

    @property
    def seconds(self) -> float:
        return float(self.report["seconds"])


@dataclass(frozen=True)
class Result:
    ours: Run
    peer_seconds: float
    error: float | None
    """How far our answer is from the reference, where there is one."""
    max_error: float = 1e-9


@dataclass(frozen=True)
class Bench:
    programs: Path
    scratch: Path
    data: Path | None

    def save(self, name: str, array: Array) -> str:
        path = self.scratch / f"{name}.npy"
        np.save(path, array)
        return str(path)

    def photograph(self, name: str, side: int) -> Array:
        """From OT_TEST_DATA, or else noise with a photograph's spectrum."""
        if self.data:
            stored = min(side, 512)
            grid = np.loadtxt(self.data / "grids" / f"{name}_{stored}.csv", delimiter=",")
            return grid.repeat(side // stored, axis=0).repeat(side // stored, axis=1)
        noise = np.random.default_rng(list(name.encode())).normal(size=(side, side))
        frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(side)] * 2)) + 1 / side
        field: Array = np.fft.ifft2(np.fft.fft2(noise) / frequency).real
        return field - float(field.min())

    def once(self, program: str, *arguments: str) -> Run:
        """GNU time measures memory without this process's share."""
        memory = self.scratch / "memory"
        command = [str(self.programs / program), *arguments, "--json", "--quiet"]
        timed = ["time", "-f", "%M", "-o", str(memory), *command]
        output = subprocess.run(timed, check=True, stdout=subprocess.PIPE).stdout
        return Run(json.loads(output), int(memory.read_text()) / 1024)

    def run(self, program: str, *arguments: str) -> Run:
        """The fastest of a few runs."""
        runs = [self.once(program, *arguments)]
        while sum(run.seconds for run in runs) < 1 and len(runs) < 5:
            runs.append(self.once(program, *arguments))
        return min(runs, key=lambda run: run.seconds)


@dataclass(frozen=True)
class Row:
    name: str
    target: float
    """The least ratio of the peer's time to ours."""
    measure: Callable[[Bench], Result]
    max_megabytes: float = float("inf")
    max_seconds: float = float("inf")


@dataclass(frozen=True)
class Study:
    """A measure of quality, which prints a table of its own."""

    name: str
    run: Callable[[Bench], None]


def time_peer(work: Callable[[], Any]) -> tuple[float, Any]:
    """The fastest of a few runs, as for our side, and the answer."""
    times: list[float] = []
    while sum(times) < 1 and len(times) < 5:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


@cache
def matrix_rate() -> float:
    """The machine's peak, in operations on floats a second."""
    matrix = np.ones((4096, 4096), dtype=np.float32)
    seconds, _ = time_peer(lambda: matrix @ matrix)
    return 2 * 4096**3 / seconds


def published(seconds: float) -> float:
    """A time measured on a machine of 211 GFLOP/s, scaled to this one."""
    return seconds * 211e9 / matrix_rate()


def print_table(rows: Sequence[Row], bench: Bench) -> bool:
    """Prints a Markdown row for each as it finishes. True if every answer was accurate."""
    print(f"{os.cpu_count()} cores\n")
    print("| Work | libot | Memory | Peer | Ratio | Target | Error |\n|" + "---|" * 7)
    accurate = True
    for row in rows:
        result = row.measure(bench)
        ratio = result.peer_seconds / result.ours.seconds
        met = ratio >= row.target and result.ours.megabytes <= row.max_megabytes
        met &= result.ours.seconds <= row.max_seconds
        right = result.error is None or result.error <= result.max_error
        accurate &= right
        error = "" if result.error is None else f"{result.error:.0e}{'' if right else ' WRONG'}"
        print(
            f"| {row.name} | {result.ours.seconds:.3g} s | {result.ours.megabytes:.0f} MB "
            f"| {result.peer_seconds:.3g} s | {ratio:.1f}× "
            f"| {row.target:g}×{'' if met else ' MISSED'} | {error} |",
            flush=True,
        )
    return accurate
