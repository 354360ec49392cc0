"""The learned method: its speed beside PyTorch's, and its scores beside the Poisson method's.

The scores need OT_TEST_DATA, and OT_FEATURES, the file that ot-consistency takes as --features.
OT_MODEL names another model than the one that is built in.
"""

import os
import time
from pathlib import Path

import numpy as np
import torch
from harness import Bench, Result, Row, Run, Study
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as fn
from video_rows import ffmpeg, make_trial

MODEL = os.environ.get("OT_MODEL", str(Path(__file__).parents[2] / "assets/slim.safetensors"))
LEARNED = ("--method", "learned", "--model", MODEL)
METHODS = {"Poisson": (), "Plain": ("--method", "plain"), "Learned": LEARNED}
# Neither these clips nor these filters are in the slim model's training.
CLIPS = ("bottles.mp4", "cockatoo.mp4", "realshort.mp4")
FILTERS = {
    "Graded": "",
    "Poster": "elbg=l=12:seed=1",
    "Cartoon": "eq=saturation=1.6,elbg=l=24:seed=1,edgedetect=mode=colormix:high=0.3",
    "Paint": "noise=alls=70:allf=t,median=3,unsharp=7:7:1.5,eq=saturation=1.5",
}


class Eager:
    """The network as one would write it in PyTorch."""

    def __init__(self, original: Tensor, processed: Tensor) -> None:
        self.weights = load_file(MODEL)
        self.original, self.result = original, processed
        height, width = original.shape[2:]
        channels = len(self.weights["processed.bias"])
        self.hidden = self.cells = torch.zeros(1, channels, height // 4, width // 4)

    def conv(self, name: str, *inputs: Tensor, stride: int = 1) -> Tensor:
        joined = torch.cat(inputs, 1) if len(inputs) > 1 else inputs[0]
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return fn.conv2d(joined, weight, bias, stride, 1)

    def layer(self, name: str, *inputs: Tensor, stride: int = 1) -> Tensor:
        return fn.leaky_relu_(self.conv(name, *inputs, stride=stride), 0.1)

    def next(self, original: Tensor, processed: Tensor) -> Tensor:
        motion, change = self.original - original, self.result - processed
        alike = (-50 * motion.square().sum(1, keepdim=True)).clamp_min_(-30).exp_()
        flicker = alike * change
        skip = self.layer("processed", processed - 0.5, 6 * change, 6 * flicker, stride=2)
        guide = self.layer("original", original - 0.5, 6 * motion, alike, stride=2)
        code = self.layer("merge", skip, guide, stride=2)
        for k in range(sum(name.endswith("first.bias") for name in self.weights)):
            code = code + self.conv(f"block{k}.second", self.layer(f"block{k}.first", code))
        forget, take, new, give = self.conv("memory", code, self.hidden).chunk(4, 1)
        self.cells = forget.sigmoid() * self.cells + take.sigmoid() * new.tanh()
        self.hidden = give.sigmoid() * self.cells.tanh()
        half = fn.pixel_shuffle(self.layer("enlarge", code, self.hidden), 2)[..., 1:-1, 1:-1]
        out = fn.pixel_shuffle(fn.softsign(self.conv("output", half, skip)) / 2 + 0.5, 2)[
            ..., 1:-1, 1:-1
        ]
        free, own, near = out[:, :3], out[:, 3:4], out[:, 4:]
        cells = fn.avg_pool2d(torch.cat([flicker, flicker.abs().mean(1, True), alike], 1), 8)
        sums = fn.avg_pool2d(cells, 9, 1, 4)
        wide = fn.interpolate(sums[:, :4] / (sums[:, 4:] + 0.02), scale_factor=8, mode="bilinear")
        around = near * wide[:, :3] + (1 - near) * wide[:, 3:] * (2 * free - 1)
        self.original = original
        self.result = processed + 0.92 * (own * flicker + (1 - own * alike) * around)
        return self.result


def frames_of(file: Path, height: int, width: int) -> NDArray[np.uint8]:
    raw = ffmpeg("-i", file, "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def speed(bench: Bench) -> Result:
    """Beside the faster of PyTorch's two memory layouts. The error is the largest, in colour."""
    count = 40
    folder = make_trial(bench, "cockatoo.mp4", "1280x720", count)
    files = [folder / f"{name}.mkv" for name in ("original", "flickering", "out")]
    arguments = [str(files[0]), str(files[1]), *LEARNED, "--crf", "0", "-o", str(files[2])]
    runs = [bench.once("ot-deflicker", *arguments) for _ in range(3)]
    originals, processed, results = (frames_of(file, 720, 1280) for file in files)
    times = []
    for layout in (torch.contiguous_format, torch.channels_last):

        def pair(k: int, chosen: torch.memory_format = layout) -> list[Tensor]:
            both = (
                torch.tensor(clip[k])[None].permute(0, 3, 1, 2) for clip in (originals, processed)
            )
            return [(frame / 255).contiguous(memory_format=chosen) for frame in both]

        network = Eager(*pair(0))
        seconds = []
        for k in range(1, count):
            inputs = pair(k)
            start = time.perf_counter()
            with torch.inference_mode():
                last = network.next(*inputs)
            seconds.append(time.perf_counter() - start)
        times.append(float(np.median(seconds)))
    error = np.abs(last[0].permute(1, 2, 0).clamp(0, 1).numpy() - results[-1] / 255).max()
    ours = Run({"seconds": min(run.seconds for run in runs) / (count - 1)}, runs[0].megabytes)
    return Result(ours, min(times), float(error), 0.6 / 255)


def scores(bench: Bench) -> None:
    """Each cell is the warping error × 1000, and then the perceptual distance."""
    features = ("--features", os.environ["OT_FEATURES"], "--every", "10")
    print("| Filter | Original | Processed | " + " | ".join(METHODS) + " | Learned removes |")
    print("|" + "---|" * 7)
    folders = [make_trial(bench, name, "512x288", 60) for name in CLIPS]
    for name, chain in FILTERS.items():
        table = np.zeros((len(folders), 2 + len(METHODS), 2))
        for row, folder in zip(table, folders, strict=True):
            original, out = str(folder / "original.mkv"), str(folder / "out.mkv")
            processed = str(folder / (f"{name}.mkv" if chain else "flickering.mkv"))
            if chain:
                ffmpeg("-i", original, "-vf", f"{chain},format=bgr0", "-c:v", "ffv1", processed)
            for k, method in enumerate(METHODS.values()):
                run = bench.once(
                    "ot-deflicker", original, processed, *method, "--crf", "0", "-o", out
                )
                errors = run.report["warping_error"]
                row[[0, 1, 2 + k], 0] = errors["original"], errors["processed"], errors["result"]
                judged = bench.once("ot-consistency", "distance", processed, out, *features)
                row[2 + k, 1] = judged.report["perceptual_distance"]
        means = table.mean(0)
        cells = [f"{1000 * warping:.2f}" for warping in means[:2, 0]]
        cells += [f"{1000 * warping:.2f}, {distance:.3f}" for warping, distance in means[2:]]
        shares = (table[:, 1, 0] - table[:, -1, 0]) / (table[:, 1, 0] - table[:, 0, 0])
        cells.append(", ".join(f"{share:.0%}" for share in shares))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def drift(bench: Bench) -> None:
    folder = make_trial(bench, "bottles.mp4", "320x180", 1100)
    files = [folder / f"{name}.mkv" for name in ("original", "flickering", "steady", "out")]
    bench.once("ot-deflicker", *map(str, files[:2]), *LEARNED, "--crf", "0", "-o", str(files[3]))
    flickering, steady, result = (frames_of(file, 180, 320) for file in files[1:])
    print("| Frames | Flickering | Learned | Its mean offset |\n|" + "---|" * 4)
    for first in (0, 500, 1000):
        part = slice(first, first + 100)
        before, after = (
            clip[part].astype(np.float32) - steady[part] for clip in (flickering, result)
        )
        errors = " | ".join(f"{np.sqrt(np.mean(apart**2)):.1f}" for apart in (before, after))
        print(f"| {first} to {first + 99} | {errors} | {(after - before).mean():+.2f} |")


ROWS = [Row("Learned: deflicker a 720p frame", 2, speed)]
STUDIES = [
    Study("Learned study: scores on unseen clips and filters", scores),
    Study("Learned study: drift, as RMS levels from the steady look", drift),
]
