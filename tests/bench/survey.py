"""Every feature on real files, at its usual size and ten times it, headless and in the window."""

import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from harness import Bench
from video_rows import ffmpeg

Arguments = Callable[["Files", bool], list[str]]


@dataclass(frozen=True)
class Files:
    """Real files, and larger or smaller copies of them."""

    bench: Bench

    def real(self, *patterns: str) -> list[str]:
        assert self.bench.data
        return [str(file) for pattern in patterns for file in sorted(self.bench.data.glob(pattern))]

    def scaled(self, pattern: str, size: str, suffix: str, *options: str) -> list[str]:
        copies = []
        for source in self.real(pattern):
            copy = self.bench.scratch / f"{size}-{'-'.join(source.split('/')[-2:])}{suffix}"
            if not copy.exists():
                ffmpeg("-i", source, "-s", size, *options, copy)
            copies.append(str(copy))
        return copies

    def clip(self, name: str, large: bool) -> list[str]:
        size = "2560x1440" if large else "800x450"
        return self.scaled(f"video/{name}", size, ".mp4", "-frames:v", "100", "-preset", "veryfast")

    def grids(self, side: int, *names: str) -> list[str]:
        return [self.scaled(f"photos/*/{name}.*", f"{side}x{side}", ".png")[0] for name in names]

    def clouds(self, count: int, dimension: int = 3, number: int = 2) -> list[str]:
        """Mixtures of a few Gaussians."""
        files = []
        for seed in range(number):
            random = np.random.default_rng(seed)
            centres = random.uniform(0.25, 0.75, (5, dimension))[random.integers(5, size=count)]
            points = (centres + random.normal(0, 0.06, (count, dimension))).clip(0, 1)
            files.append(self.bench.save(f"cloud-{seed}-{count}-{dimension}", points))
        return files


@dataclass(frozen=True)
class Job:
    name: str
    sizes: tuple[str, str]
    program: str
    arguments: Arguments
    output: str
    move: str = ""
    """The control that is moved in the window, and its new value."""


def ten(usual: int, large: bool, dimension: int = 1) -> int:
    """A side that holds ten times as much, if `large`."""
    return round(usual * 10 ** (1 / dimension)) if large else usual


def side(usual: int, large: bool) -> str:
    return f"{ten(usual, large, 2)}x{ten(usual, large, 2)}"


def photo(large: bool) -> str:
    return "7744x5164" if large else "2448x1632"


# fmt: off
JOBS = [
    Job("Stipple", ("20,000 dots", "200,000"), "ot-stipple", lambda f, big: [
        *f.real("photos/warm/TwoWings.jpg", "photos/green/LadyBird.jpg"),
        "--points", str(ten(20000, big)), "-t", "0.5"], "out.png", "gamma 1.5"),
    Job("Palette", ("4 Mpx", "40"), "ot-palette", lambda f, big: [
        *f.scaled("photos/scenes/aitzgorri.jpg", photo(big), ".jpg", "-q:v", "3"),
        *f.real("photos/warm/*")], "out.jpg", "weights 1,2,3,4,5"),
    Job("Shape", ("88³", "190³"), "ot-shape", lambda f, big: [
        *f.real("meshes/chairs/blendswap*"), "--cut", "sphere",
        "--resolution", str(ten(88, big, 3))], "out.ply", "weights 1,2,3,4"),
    Job("Materials", ("1,000 particles", "10,000"), "ot-brdf", lambda f, big: [
        *f.real("brdf/cg_*", "brdf/cc_green*"), "--particles", str(ten(1000, big))],
        "out.binary", "bands 2"),
    Job("Texture", ("1024²", "3238²"), "ot-texture", lambda f, big: [
        *f.real("textures/g*"), "--size", side(1024, big)], "out.png", "weights 1,2"),
    Job("Morph", ("5,000 cells", "50,000"), "ot-morph", lambda f, big: [
        *f.real("meshes/closed/blub.obj", "meshes/closed/cat.obj"),
        "--cells", str(ten(5000, big)), "-t", "0.5"], "out.ply", "turn-y 40"),
    Job("Field", ("324²", "1025²"), "ot-field", lambda f, big: [
        *f.grids(ten(324, big, 2), "Storm", "sunset"), "--size", "8192"], "out.png", "bands 2"),
    Job("Playground", ("64²", "202²"), "ot-playground", lambda f, big: [
        *f.real("grids/shapes/duck.png", "grids/shapes/star.png"), "--methods",
        "all", "--size", str(ten(64, big, 2))], "out.png", "blur 2.5"),
    Job("Dictionary", ("16 of 48²", "16 of 152²"), "ot-dictionary", lambda f, big: [
        *f.scaled("dictionary/face_turn/*", side(48, big), ".png")], "out/", "atoms 3"),
    Job("Deflicker", ("800×450", "2560×1440"), "ot-deflicker", lambda f, big: [
        *f.clip("flower.mp4", big)], "out.mp4", "smoothing 10"),
    Job("Learned", ("800×450", "2560×1440"), "ot-deflicker", lambda f, big: [
        *f.clip("flower.mp4", big) * 2, "--method", "learned"], "out.mp4", "preview-from 1"),
    Job("Grade", ("800×450", "2560×1440"), "ot-grade", lambda f, big: [
        *f.clip("flower.mp4", big), *f.real("photos/dusk/EveningGlow.jpg")],
        "out.mp4", "spacing 5"),
    Job("Intrinsic", ("800×450", "2560×1440"), "ot-intrinsic", lambda f, big: [
        *f.clip("flower.mp4", big)], "out/", "nonlocal 2"),
    Job("ot exact", ("10,000 points", "100,000"), "ot", lambda f, big: [
        "exact", *f.clouds(ten(10000, big))], "out.csv"),
    Job("ot sinkhorn", ("4,000 points", "40,000"), "ot", lambda f, big: [
        "sinkhorn", *f.clouds(ten(4000, big)), "--epsilon", "0.01"], ""),
    Job("ot barycenter", ("256²", "810²"), "ot", lambda f, big: [
        "barycenter", *f.grids(ten(256, big, 2), "Storm", "sunset", "Wine")], "out.png"),
    Job("ot barycenter, Radon", ("256²", "810²"), "ot", lambda f, big: [
        "barycenter", *f.grids(ten(256, big, 2), "Storm", "sunset", "Wine"), "--method", "radon"],
        "out.png"),
    Job("ot coordinates", ("128²", "405²"), "ot", lambda f, big: [
        "coordinates", *f.grids(ten(128, big, 2), "Aqua", "Storm", "sunset", "Wine")], ""),
    Job("ot semidiscrete", ("20,000 sites", "200,000"), "ot", lambda f, big: [
        "semidiscrete", *f.clouds(ten(20000, big), 2, 1)], "out.csv"),
    Job("ot sliced", ("100,000 points", "1,000,000"), "ot", lambda f, big: [
        "sliced", *f.clouds(ten(100000, big))], ""),
    Job("ot sliced-barycenter", ("20,000 points", "200,000"), "ot", lambda f, big: [
        "sliced-barycenter", *f.clouds(ten(20000, big), 3, 3)], "out.csv"),
    Job("ot gaussian", ("100,000 points", "1,000,000"), "ot", lambda f, big: [
        "gaussian", *f.clouds(ten(100000, big), 10)], ""),
    Job("ot fluid", ("128²", "405²"), "ot", lambda f, big: [
        "fluid", *f.grids(ten(128, big, 2), "Storm", "sunset")], "out.npy"),
]
# fmt: on


def window_times(bench: Bench, job: Job, arguments: list[str]) -> list[float]:
    """To the first picture and the last: from the program's start, and from a move."""
    # The shell only prints the moment at which the display is ready. The arguments stay a list.
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", "sh", "-c", 'echo; exec "$@"', "sh"]
    command += [str(bench.programs / job.program), *arguments, "--rehearse", job.move]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as window:
        assert window.stdout
        start, picture, finished, moved, settled = (time.perf_counter() for _ in window.stdout)
    return [picture - start, finished - start, moved - finished, settled - finished]


def run(bench: Bench, chosen: Callable[[str], bool]) -> None:
    print("| Work | Size | Library | Command | Memory | First picture | Last | Move | Last |")
    print("|" + "---|" * 9)
    for number, job in enumerate(JOBS):
        for large, size in enumerate(job.sizes):
            if not chosen(f"{job.name} {'large' if large else 'usual'}"):
                continue
            arguments = job.arguments(Files(bench), bool(large))
            output = ["-o", f"{bench.scratch}/{number}-{large}-{job.output}"] if job.output else []
            start = time.perf_counter()
            result = bench.once(job.program, *arguments, *output)
            cells = [f"{result.seconds:.2f}", f"{time.perf_counter() - start:.2f}"]
            cells.append(f"{result.megabytes:.0f} MB")
            times = window_times(bench, job, arguments) if job.move else []
            cells += [f"{seconds:.2f}" for seconds in times] or [""] * 4
            print(f"| {'' if large else job.name} | {size} | {' | '.join(cells)} |", flush=True)
