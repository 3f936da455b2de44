"""segdash fit: from a survey file to a deliverable."""

import argparse
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from segdash.cluster.options import Base, Criterion, Linkage
from segdash.commands.inspect import add_read_arguments, read_options
from segdash.commands.terminal import printable, progress_bar
from segdash.errors import InputError
from segdash.exports.deliverables import KINDS, choose_kind, write
from segdash.segments.methods import METHODS

if TYPE_CHECKING:
    from segdash.analysis.study import View
    from segdash.survey.survey import Survey

SETTINGS = ("weight", "seed", "replicates", "centres", "base", "linkage", "criterion", "select")
REPORTS_STABILITY = ("deck", "tables", "report")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the survey")
    parser.add_argument("--basis", nargs="+", metavar="NAME", help="default: the proposed variables")
    parser.add_argument("--method", default="bagged", choices=METHODS, metavar="M", help=", ".join(METHODS))
    parser.add_argument("--segments", type=_segments, metavar="K", help="a number, or a range such as 2-8")
    parser.add_argument("--weight", metavar="NAME", help="default: unweighted")
    parser.add_argument("--seed", type=int, metavar="S", help="default: 0")
    parser.add_argument("--save", type=Path, metavar="MODEL", help="also save a model for “segdash score”")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv .sav .xlsx .pptx .html")
    add_read_arguments(parser)
    method = parser.add_argument_group("settings of the method")
    method.add_argument("--replicates", type=int, metavar="B")
    method.add_argument("--centres", type=int, metavar="K")
    for name, choices in (("base", Base), ("linkage", Linkage), ("criterion", Criterion)):
        method.add_argument(f"--{name}", choices=get_args(choices))
    method.add_argument("--select", action="store_true", help="latent-class: set masking variables aside")
    output = parser.add_argument_group("settings of the deliverable")
    output.add_argument("--kind", choices=KINDS, help="where the extension could mean several")
    output.add_argument("--template", type=Path, metavar="PPTX", help="the agency's template for the deck")
    output.add_argument("--no-validation", action="store_true", help="skip the stability checks of a report")
    output.add_argument("--questions", type=int, metavar="N", help="the length of the typing tool")
    output.add_argument("--ask", nargs="+", default=(), metavar="NAME", help="questions that it must ask")
    output.add_argument("--bar", nargs="+", default=(), metavar="NAME", help="questions that it must not ask")


def run(args: argparse.Namespace) -> int:
    kind = choose_kind(args.out, args.kind)
    _check_files(args, kind)
    view = _fit(_read(args), args)
    _write(view, kind, args)
    if args.save:
        write(view, args.save, "model")
    _summarise(view)
    return 0


def _check_files(args: argparse.Namespace, kind: str) -> None:
    """Before the long work, not after it."""
    paths = [path.resolve() for path in (args.file, args.template, args.out, args.save) if path]
    if len(set(paths)) < len(paths):
        raise InputError(
            "The survey, --template, --out and --save must be different files, or one would be overwritten."
        )
    if args.save:
        choose_kind(args.save, "model")
    if args.template and kind == "deck":
        from segdash.exports.deck.template import open_template

        open_template(args.template)


def _read(args: argparse.Namespace) -> "Survey":
    with progress_bar("Reading the file") as progress:
        from segdash.survey.account import findings
        from segdash.survey.read import read_survey

        survey = read_survey(args.file, progress, **read_options(args))
        doubts = [finding.text for finding in findings(survey) if finding.question]
    for doubt in doubts:
        print(f"Check: {printable(doubt)}", file=sys.stderr)
    return survey


def _fit(survey: "Survey", args: argparse.Namespace) -> "View":
    with progress_bar("Finding the segments") as progress:
        from segdash.analysis.study import Study
        from segdash.segments.fit import fit

        settings = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
        solution = fit(survey, args.basis, args.method, args.segments, progress=progress, **settings)
        level = args.segments if isinstance(args.segments, int) else solution.first_level
        return Study(survey, solution).view(level)


def _write(view: "View", kind: str, args: argparse.Namespace) -> None:
    validation = typing = None
    if kind in REPORTS_STABILITY and not args.no_validation:
        print("Checking how stable the segments are…", file=sys.stderr)
        with progress_bar("Starting") as progress:
            from segdash.analysis.validation.run import validate

            validation = validate(view.study, progress)
    if kind == "typing":
        with progress_bar("Testing sets of questions") as progress:
            from segdash.analysis.typing_tool.search import search_typing

            typing = search_typing(view, args.ask, args.bar, progress=progress)
    with progress_bar("Writing the file") as progress:
        details = {"title": args.file.stem, "typing": typing, "questions": args.questions}
        write(view, args.out, kind, validation, args.template, progress, **details)


def _summarise(view: "View") -> None:
    from segdash.survey.account import weight_report

    study = view.study
    print(f"{len(view.segments)} segments on {len(study.solution.recipe.basis)} basis variables")
    for segment in view.segments:
        print(
            f"{segment.number:>3} {segment.share:>6.1%} {segment.respondents:>9,}  {printable(segment.name)}"
        )
    if study.solution.fitted.selection:
        kept = printable(", ".join(study.solution.selected(len(view.segments))))
        print(f"Kept: {kept}" if kept else "No variable tells segments apart, so everyone is in one")
    if study.unassigned:
        print(f"{study.unassigned:,} not assigned: they answered no basis question")
    if weight := study.solution.recipe.weight:
        print(printable(weight_report(study.survey, weight)))
    elif weight := study.survey.proposed_weight():
        hint = f"Unweighted. “{weight}” looks like a weight; name it with --weight to use it."
        print(printable(hint), file=sys.stderr)


def _segments(text: str) -> int | range:
    if not (ends := re.fullmatch(r"([0-9]{1,3})(?:(?:-|:|\.\.)([0-9]{1,3}))?", text)):
        raise argparse.ArgumentTypeError("give a number such as 5, or a range such as 2-8")
    return range(int(ends[1]), int(ends[2]) + 1) if ends[2] else int(ends[1])
