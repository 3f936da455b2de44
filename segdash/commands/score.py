"""segdash score: place a new wave in the segments of a saved model."""

import argparse
import sys
from pathlib import Path

from segdash.commands.terminal import printable, progress_bar
from segdash.errors import InputError
from segdash.exports.deliverables import ROW_KINDS, choose_kind, write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="from “segdash fit --save” or the Deliver page"
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="the new wave")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv .sav .xlsx")
    parser.add_argument("--kind", choices=ROW_KINDS, default="data", help="all columns, or the ID alone")
    parser.add_argument(
        "--allow-missing", action="store_true", help="count absent basis variables as unanswered"
    )


def run(args: argparse.Namespace) -> int:
    choose_kind(args.out, args.kind)
    if args.out.resolve() in (args.model.resolve(), args.file.resolve()):
        raise InputError(
            "--out names the model or the new wave, which would be overwritten. Choose another file."
        )
    with progress_bar("Reading the file") as progress:
        from segdash.analysis.scoring import check_wave, compare_sizes
        from segdash.segments.storage import load_model
        from segdash.survey.read import read_survey

        solution, segmentation, shares = load_model(args.model)
        wave = check_wave(solution, read_survey(args.file, progress))
    for mismatch in wave.mismatches:
        print(f"{mismatch.problem.capitalize()}: {printable(mismatch)}", file=sys.stderr)
    with progress_bar("Placing the respondents") as progress:
        scored = wave.score(segmentation, args.allow_missing)
        write(wave.as_read(scored), args.out, args.kind, progress=progress)

    sizes = compare_sizes(shares or [float("nan")] * len(scored.segments), scored)
    print("Segment   Before      Now   Points  Respondents")
    for segment, size in zip(scored.segments, sizes.segments, strict=True):
        figures = f"{size.before:>8.1%} {size.now:>8.1%} {100 * size.change:>+z8.1f} {size.respondents:>12,}"
        print(f"{segment.number:>7} {figures}  {printable(segment.name)}")
    if sizes.unassigned:
        print(f"{sizes.unassigned:,} not assigned: they answered no basis question")
    if sizes.filtered_out:
        print(f"{sizes.filtered_out:,} not assigned: the model's filter leaves them out")
    return 0
