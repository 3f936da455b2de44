"""CSV that a spreadsheet opens without running any of it."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from segdash.exports.data.cells import headers, joined_rows, spreadsheet_cells
from segdash.exports.data.missing_marks import marked_texts
from segdash.progress import Progress
from segdash.survey.survey import Survey

_FORMULA = r"^'*[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?$"


def write_csv(survey: Survey, path: Path, progress: Progress) -> None:
    """Each distinct value is escaped once, and rows are joined from those pieces."""
    header = _fields(pa.array(headers(survey), pa.string()))
    shown = list(spreadsheet_cells(survey))
    marked = marked_texts(shown)
    columns = [(_fields(marked.get(cells.column.name, cells.texts)), cells.column.codes) for cells in shown]
    plain = all(not pc.invert(pc.string_is_ascii(f)).true_count for f in (header, *(f for f, _ in columns)))
    # Excel reads UTF-8 only after a byte order mark.
    with open(path, "w", encoding="ascii" if plain else "utf-8-sig", newline="") as file:
        file.write(",".join(header.to_pylist()) + "\r\n")
        for _, rows in joined_rows(columns, ",", "", progress):
            file.write("\r\n".join(rows) + "\r\n")


def _fields(texts: pa.Array) -> pa.Array:
    """Text that would be a formula gets a leading apostrophe, which the reader takes off again."""
    risky = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    texts = pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, r'[",;\t\r\n]'), quoted, texts)
