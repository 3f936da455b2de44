"""A small simulated survey with everything that is awkward to export, and ways to open the results."""

import csv
import subprocess
from functools import cache

import numpy as np
import pandas as pd

import segdash
from segdash.analysis.study import Study
from segdash.analysis.validation.run import validate
from segdash.segments.segmentation import Segmentation, Styles, split
from segdash.survey.edits import edit

RESPONDENTS = 300
FORMULA = "=1+1"
MARKUP = "</script><img src=x onerror=alert(1)>"
NAMES = (FORMULA, MARKUP, "{=SUM(1)}")
RICH_TEXT = "<r>a & b</r>"
AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")
BASIS = ("likes a", "likes b", "@likes c", "trust", "brand", "balance")


def awkward_frame(respondents=RESPONDENTS, seed=0):
    """Every cell as a file would spell it."""
    random = np.random.default_rng(seed)
    kind = random.integers(3, size=respondents)

    def leaning(options, places):
        near = np.take(places, kind) + random.choice([-1, 0, 0, 0, 1], respondents)
        return np.take(options, near.clip(0, len(options) - 1))

    frame = pd.DataFrame({"id": [f"00{7000 + row}" for row in range(respondents)]})
    for at, name in enumerate(BASIS[:3]):
        frame[name] = np.where(random.random(respondents) < np.where(kind == at, 0.85, 0.2), "yes", "no")
    frame["trust"] = leaning(AGREEMENT, [0, 2, 4])
    frame["brand"] = leaning([FORMULA, "A*", "A?", "Ab", "-Größe", "<5"], [1, 3, 4])
    frame["balance"] = (random.normal(kind * 20.0 - 20, 12)).round(1).astype(str)
    frame["region"] = leaning(["+North", RICH_TEXT, MARKUP], [0, 1, 2])
    frame["comment"] = [f'@quagga {row} said "so";\nand more' for row in range(respondents)]
    frame["weight"] = random.uniform(0.4, 2, respondents).round(3).astype(str)
    for name in BASIS:
        frame.loc[random.random(respondents) < 0.08, name] = ""
    frame.loc[random.random(respondents) < 0.05, "trust"] = "Don't know"
    frame.loc[5, list(BASIS)] = ""
    return frame


def read_frame(frame, path):
    frame.to_csv(path, index=False)
    survey = segdash.read_survey(path)
    kinds = {"id": "id", "brand": "nominal", "comment": "text"}
    return survey.with_codebook(
        edit(survey, {name: {"kind": kinds[name]} for name in kinds if name in frame})
    )


@cache
def awkward_view(folder):
    """Three segments, weighted, under names that try to be formulas and markup."""
    survey = read_frame(awkward_frame(), folder / "awkward.csv")
    solution = segdash.fit(survey, BASIS, replicates=10, centres=8, weight="weight")
    branches = solution.cut(3)
    styles = Styles(names=dict(zip(branches, NAMES, strict=True)), notes={branches[0]: "-2+3\n<b>bold\x07"})
    return Study(survey, solution).view(Segmentation(branches=branches, styles=styles))


@cache
def awkward_validation(folder):
    return validate(awkward_view(folder).study, pairs=2, replicates=3)


def uneven_cut(solution):
    level = solution.cut(3)
    cuts = (split(solution, level, branch) for branch in level if solution.branches[branch].children)
    return next(cut for cut in cuts if set(cut) != set(solution.cut(4)))


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def recalculated(soffice, path):
    """The workbook as LibreOffice saves it after calculating every formula."""
    folder = path.parent / "recalculated"
    # Making a profile takes longer than the calculation, so the tests share one.
    profile = f"-env:UserInstallation={(path.parent.parent / 'office').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True)
    return folder / path.name
