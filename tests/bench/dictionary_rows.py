"""Dictionary learning beside the authors' published time, and its quality on real data."""

import json
import subprocess

import numpy as np
from harness import Bench, Result, Row, Study, published
from skimage import io, transform


def heartbeat(bench: Bench) -> str:
    """13 frames of 272×240. Without real data, a picture that swells and shrinks."""
    if bench.data:
        files = sorted((bench.data / "dictionary" / "heart_SCD0000101").iterdir())
        frames = [io.imread(files[20 * k // 13]).astype(float) for k in range(13)]
    else:
        picture = bench.photograph("heart", 256)
        turns = 0.3 * np.sin(2 * np.pi * np.arange(13) / 13)
        frames = [transform.swirl(picture, strength=turn, radius=120) for turn in turns]
    return bench.save("frames", np.array([transform.resize(f, (272, 240)) for f in frames]))


def gradient(bench: Bench) -> Result:
    return Result(bench.run("bench-gradient", heartbeat(bench)), published(100), None)


def whole_run(bench: Bench) -> Result:
    run = bench.once("ot-dictionary", heartbeat(bench), "--blur", "1", "--device", "cpu")
    return Result(run, published(200), None)


def longer_run(bench: Bench) -> None:
    frames = heartbeat(bench)
    usual = bench.once("ot-dictionary", frames, "--blur", "1", "--device", "cpu").report
    saved = bench.scratch / "long.json"
    limit = ["--tolerance", "0", "--max-steps", str(10 * usual["steps"]), "--quiet"]
    command = [str(bench.programs / "ot-dictionary"), frames, "--blur", "1", *limit]
    subprocess.run([*command, "--checkpoint", str(saved), "--json"], stdout=subprocess.DEVNULL)
    losses = json.loads(saved.read_text())["losses"]
    gain = 10 * np.log10(usual["loss"] / losses[-1])
    print(f"{usual['steps']} steps: {usual['psnr']:.2f} dB; {len(losses) - 1}: {gain:.2f} dB more")


def quality(bench: Bench) -> None:
    if not bench.data:
        return print("It needs OT_TEST_DATA.")
    folder = bench.data / "dictionary"
    print("| Inputs | Transport | PCA | NMF | K-SVD | Seconds | Next in order |\n|" + "---|" * 7)
    for name in ["heart_SCD0000101", "heart_SCD0000301", "face_smile", "face_turn"]:
        found = bench.once("ot-dictionary", str(folder / name)).report
        weights = np.array(found["weights"])
        steps = np.linalg.norm(weights - np.roll(weights, 1, axis=0), axis=1)
        width = np.linalg.norm(weights[:, None] - weights, axis=2).max()
        scores = " | ".join(f"{x:.1f}" for x in [found["psnr"], *found["linear_psnr"].values()])
        gaps = f"{np.median(steps) / width:.2f}, last to first {steps[0] / width:.2f}"
        print(f"| {name} | {scores} | {found['seconds']:.0f} | {gaps} |", flush=True)

    books = sorted((folder / "books").iterdir())
    arguments = [*map(str, books), "--vectors", str(folder / "glove_50d.txt"), "--atoms", "5"]
    weights = np.array(bench.once("ot-dictionary", *arguments).report["weights"])
    authors = [book.name.split("-")[0] for book in books]
    nearest = np.linalg.norm(weights[:, None] - weights, axis=2).argsort(axis=1)[:, 1]
    hits = [a == authors[k] for a, k in zip(authors, nearest, strict=True) if authors.count(a) > 1]
    print(f"\nBooks whose nearest is by the same author: {sum(hits)} of {len(hits)}")


ROWS = [
    Row("Dictionary, one gradient: 13 frames of 272×240 (peer: the authors)", 50, gradient, 1024),
    Row("Dictionary, the whole run (peer: two of their gradients)", 1, whole_run, 1024),
]
STUDIES = [
    Study("Study: dictionary quality, in dB", quality),
    Study("Study: dictionary against a run ten times as long", longer_run),
]
