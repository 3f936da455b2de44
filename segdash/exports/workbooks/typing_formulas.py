"""The typing tool's points as sheets, and the formulas that add them up.

The formulas use only functions that Excel 2007 and LibreOffice share. An answer first becomes a code: 0 if
it is not recognised, 1 if there is none, and from 2 the position of the answer.
"""

import math
from collections.abc import Sequence

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from segdash.analysis.study import View
from segdash.analysis.typing_tool.questionnaire import Asked
from segdash.analysis.typing_tool.tool import POINTS_PER_LOGIT, Tool
from segdash.exports.data.columns import NOT_ASSIGNED
from segdash.exports.workbooks.book import BAND, CENTRED_HEAD, FIGURE, HEAD, LABEL, Sheet, segment_head

FIRST_SEGMENT_COLUMN = 2
HOW_IT_WORKS = (
    "Every answer earns points for every segment, and the segment with the most points wins. A question "
    "without an answer earns none. The other sheets read these cells, so leave them as they are."
)


class Formulas:
    """Fills the two sheets that the formulas read."""

    def __init__(
        self, points: Sheet, spellings: Sheet, view: View, tool: Tool, asked: Sequence[Asked]
    ) -> None:
        self._tool, self._segments = tool, len(view.segments)
        self._blocks: list[int] = []
        self._lookups: list[tuple[str, str]] = []
        points.heading("Points", HOW_IT_WORKS)
        points.add(("", HEAD), ("", HEAD), *((s.number, segment_head(s)) for s in view.segments))
        self._names = points.row
        centre = "Centre" if any(question.centre is not None for question in tool.questions) else ""
        points.add(
            ("Answer", HEAD), (centre, CENTRED_HEAD), *((s.name, segment_head(s)) for s in view.segments)
        )
        points.freeze(header_rows=2)
        self._start = points.row
        _add_points(points, "Starting points", None, tool.start)
        for number, (question, wording) in enumerate(zip(tool.questions, asked, strict=True), 1):
            variable = view.study.survey.variable(question.name)
            points.across(f"{number}. {variable.label}", BAND)
            self._blocks.append(points.row)
            _add_points(points, "No answer", None, [0] * self._segments)
            for answer, earned in zip(
                variable.answers or ["Per unit above the centre"], question.points, strict=True
            ):
                _add_points(points, answer, question.centre, earned)
            first = spellings.row
            for text, value in wording.spellings.items():
                spellings.add((text, {}), (1 if math.isnan(value) else value + 2, {}))
            texts, codes = (f"Spellings!{xl_range_abs(first, at, spellings.row - 1, at)}" for at in (0, 1))
            self._lookups.append((texts, codes))

    def code(self, question: int, answer: str) -> str:
        """EXACT, because MATCH would read * and ? in an answer as wildcards."""
        texts, codes = self._lookups[question]
        found = f"SUMPRODUCT(MAX(EXACT(LOWER(TRIM({answer})),LOWER(TRIM({texts})))*{codes}))"
        if self._tool.questions[question].centre is None:
            return found
        return f"IF({found}=1,1,IF(ISNUMBER({answer}+0),2,0))"

    def total(self, segment: int, answers: Sequence[str], codes: Sequence[str]) -> str:
        column = FIRST_SEGMENT_COLUMN + segment
        terms = [_points(self._start, column)]
        for question, first, answer, code in zip(
            self._tool.questions, self._blocks, answers, codes, strict=True
        ):
            if question.centre is None:
                block = xl_range_abs(first, column, first + len(question.points), column)
                terms.append(f"INDEX(Points!{block},{code})")
            else:
                terms.append(
                    f"IF({code}=2,({answer}-{_points(first + 1, 1)})*{_points(first + 1, column)},0)"
                )
        return "+".join(terms)

    def winner(self, codes: str, totals: str) -> str:
        """The arguments are ranges. 0 without any answer, and nothing where one is not recognised."""
        return f'IF(MIN({codes})=0,"",IF(MAX({codes})=1,0,MATCH(MAX({totals}),{totals},0)))'

    def name(self, winner: str, codes: str, faulty: str) -> str:
        """`faulty` gives the number of the first question whose answer is not recognised."""
        names = xl_range_abs(
            self._names, FIRST_SEGMENT_COLUMN, self._names, FIRST_SEGMENT_COLUMN + self._segments - 1
        )
        known = f'IF({winner}=0,"{NOT_ASSIGNED}",INDEX(Points!{names},{winner}))'
        return f'IF(MIN({codes})=0,"Check the answer to question "&{faulty},{known})'

    def probability(self, winner: str, total: str, totals: str) -> str:
        odds = f"EXP(({total}-MAX({totals}))/{POINTS_PER_LOGIT})"
        return f'IF(N({winner})>0,{odds}/SUMPRODUCT(EXP(({totals}-MAX({totals}))/{POINTS_PER_LOGIT})),"")'


def _points(row: int, column: int) -> str:
    return f"Points!{xl_rowcol_to_cell(row, column, True, True)}"


def _add_points(sheet: Sheet, label: str, centre: float | None, points: Sequence[float]) -> None:
    sheet.add((label, LABEL | {"indent": 1}), *((value, FIGURE) for value in (centre, *points)))
