"""Show how a survey file is read."""

import json
import textwrap
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from segdash.commands.terminal import printable, progress_bar

if TYPE_CHECKING:
    from segdash.survey.codebook import Variable
    from segdash.survey.survey import Survey

READ_OPTIONS = ("sheet", "encoding", "separator", "decimal", "skip_rows", "header_rows")


def add_read_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Each of these is detected unless you give it.")
    group.add_argument("--sheet", help="the sheet of a workbook")
    group.add_argument("--encoding", help="such as utf-8 or cp1250")
    group.add_argument(
        "--separator", type=lambda text: "\t" if text in ("tab", "\\t") else text, help="or 'tab'"
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    group.add_argument("--skip-rows", type=int, metavar="N", help="rows above the header")
    group.add_argument("--header-rows", type=int, metavar="N", help="rows of names and labels")


def read_options(args: Namespace) -> dict[str, Any]:
    return {option: getattr(args, option) for option in READ_OPTIONS}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, Excel, OpenDocument, SPSS, Stata or Parquet")
    parser.add_argument("--json", action="store_true", help="print the codebook as JSON")
    add_read_arguments(parser)


def run(args: Namespace) -> int:
    with progress_bar("Reading the file") as progress:
        from segdash.survey.account import findings, summary, weight_report
        from segdash.survey.read import read_survey

        survey = read_survey(args.file, progress, **read_options(args))
    variables = [_describe(survey, variable) for variable in survey.variables]
    notes = summary(survey) + [finding.text for finding in findings(survey)]
    if weight := survey.proposed_weight():
        notes.append(str(weight_report(survey, weight)))
    if args.json:
        print(json.dumps({"respondents": len(survey), "variables": variables, "notes": notes}, indent=1))
        return 0
    print(*(textwrap.fill(printable(note), 100) for note in notes), sep="\n")
    print(f"\n{'Kind':8} {'Role':10} {'Base':>9} {'Yes':>6}  Name")
    for row in variables:
        share = f"{row['agree'] / row['base']:.1%}" if "agree" in row and row["base"] else ""
        label = f"  {row['label']}" if row["label"] != row["name"] else ""
        print(
            f"{row['kind']:8} {row['role']:10} {row['base']:>9,} {share:>6}  {printable(row['name'] + label)}"
        )
    return 0


def _describe(survey: "Survey", variable: "Variable") -> dict[str, Any]:
    import numpy as np

    values = survey.values(variable.name)
    row = variable.model_dump(include={"name", "label", "kind", "role", "battery", "answers", "missing"})
    row["base"] = int((~np.isnan(values)).sum())
    if variable.kind == "binary":
        row["agree"] = int((values == 1).sum())
    return row
