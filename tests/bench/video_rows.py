"""The video programs beside published times, and deflickering's accuracy on real clips."""

import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from harness import Bench, Result, Row, Run, Study, published

FRAMES = 120
CLIPS = ("bottles.mp4", "cockatoo.mp4", "flower.mp4", "sign_book.mkv", "tears_of_steel.webm")


def ffmpeg(*arguments: str | Path) -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def make_trial(bench: Bench, name: str, size: str, frames: int = FRAMES) -> Path:
    """A folder of a clip, a steady look and a flickering one. Without real data, a drawn scene."""
    folder = bench.scratch / f"{name}-{size}-{frames}"
    folder.mkdir(exist_ok=True)
    clip = [str(bench.data / "video" / name)] if bench.data else []
    bench.once("bench-flicker", *clip, "--size", size, "--frames", str(frames), "-o", str(folder))
    return folder


@cache
def raw_pair(bench: Bench) -> list[str]:
    """Uncompressed, so that no decoder's threads share the cores."""
    folder = make_trial(bench, "cockatoo.mp4", "1024x576")
    for name in ("original", "flickering"):
        ffmpeg("-i", folder / f"{name}.mkv", "-pix_fmt", "yuv420p", folder / f"{name}.y4m")
    return [str(folder / "original.y4m"), str(folder / "flickering.y4m")]


def one_frame(program: str, inputs: int, peer: Callable[[], float]) -> Callable[[Bench], Result]:
    def measure(bench: Bench) -> Result:
        runs = [bench.once(program, *raw_pair(bench)[:inputs]) for _ in range(3)]
        run = min(runs, key=lambda run: run.seconds)
        return Result(Run({"seconds": run.seconds / FRAMES}, run.megabytes), peer(), None)

    return measure


def large(bench: Bench) -> Result:
    files = [name + ".mp4" for name in raw_pair(bench)]
    for source, file in zip(raw_pair(bench), files, strict=True):
        ffmpeg("-i", source, "-frames:v", "60", "-s", "3840x2160", "-preset", "ultrafast", file)
    run = bench.once("ot-deflicker", *files, "-o", str(bench.scratch / "4k.mp4"))
    peer = published(2.0) * 3840 * 2160 / (1024 * 576)
    return Result(Run({"seconds": run.seconds / 60}, run.megabytes), peer, None)


def accuracy(bench: Bench) -> None:
    print("| Clip | libot | Plain equation | FFmpeg | No original | Clean clip |\n|" + "---|" * 6)
    for name in CLIPS if bench.data else ("scene",):
        folder = make_trial(bench, name, "512x288")
        original, steady, flickering, out = (
            folder / f"{part}.mkv" for part in ("original", "steady", "flickering", "out")
        )

        def error(file: Path, *options: str, wanted: Path = steady) -> float:
            raw = ("-pix_fmt", "rgb24", "-f", "rawvideo", "-")
            a, b = ffmpeg("-i", file, *options, *raw), ffmpeg("-i", wanted, *raw)
            apart = np.frombuffer(a, np.uint8).astype(np.float32) - np.frombuffer(b, np.uint8)
            return float(np.sqrt(np.mean(apart**2)))

        def ours(*arguments: str | Path, result: Path = out) -> float:
            bench.once("ot-deflicker", *map(str, arguments), "--crf", "0", "-o", str(result))
            return error(result)

        best = min(error(flickering, "-vf", f"format=yuv444p,deflicker={n}") for n in (5, 25, 61))
        errors = [ours(original, flickering), ours(original, flickering, "--method", "plain"), best]
        errors.append(ours(flickering))
        shares = " | ".join(f"{value:.0%}" for value in np.array(errors) / error(flickering))
        clean = 20 * np.log10(255 / max(ours(original, steady), 0.01))
        print(f"| {name} | {shares} | {clean:.1f} dB |", flush=True)


ROWS = [
    Row("Video: deflicker a frame", 50, one_frame("ot-deflicker", 2, lambda: published(2.0))),
    Row("Video: grade a frame", 50, one_frame("ot-grade", 2, lambda: published(2.0))),
    Row("Video: intrinsic layers of a frame", 10, one_frame("ot-intrinsic", 1, lambda: 0.6)),
    Row("Video: deflicker a 4K frame, to MP4", 50, large, 1900),
]
STUDIES = [Study("Video study: the share of the flicker that is left", accuracy)]
