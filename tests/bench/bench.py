"""Times libot's programs beside their peers, on the same inputs, and prints the ratios."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import dictionary_rows
import entropic_rows
import exact_rows
import gpu_rows
import learned_rows
import material_rows
import radon_rows
import semidiscrete_rows
import shape_rows
import sliced_rows
import survey
import torch
import video_rows
from harness import Bench, print_table


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose names have all of these")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    def chosen(name: str) -> bool:
        return all(word.lower() in name.lower() for word in arguments.words)

    every_row = exact_rows.ROWS + entropic_rows.ROWS + shape_rows.ROWS + material_rows.ROWS
    every_row += radon_rows.ROWS + semidiscrete_rows.ROWS + sliced_rows.ROWS + dictionary_rows.ROWS
    every_row += video_rows.ROWS + learned_rows.ROWS
    if "gpu" in arguments.words:
        if not torch.cuda.is_available():
            parser.error("the GPU rows need an NVIDIA card, since the peers run through CUDA")
        every_row = gpu_rows.ROWS
    if "survey" in arguments.words:
        arguments.words.remove("survey")
        if "OT_TEST_DATA" not in os.environ:
            parser.error("the survey needs OT_TEST_DATA")
        with tempfile.TemporaryDirectory() as scratch:
            data_folder = Path(os.environ["OT_TEST_DATA"])
            survey.run(Bench(arguments.programs, Path(scratch), data_folder), chosen)
        return 0
    rows = [row for row in every_row if chosen(row.name)]
    wants_studies = "study" in arguments.words
    every_study = shape_rows.STUDIES + material_rows.STUDIES + dictionary_rows.STUDIES
    every_study += video_rows.STUDIES + learned_rows.STUDIES
    studies = [study for study in every_study if wants_studies and chosen(study.name)]
    if not rows and not studies:
        parser.error("no row has those words")
    data = os.environ.get("OT_TEST_DATA")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.programs, Path(scratch), Path(data) if data else None)
        for study in studies:
            print(f"\n{study.name}\n")
            study.run(bench)
        return 0 if not rows or print_table(rows, bench) else 1


if __name__ == "__main__":
    sys.exit(main())
