"""CSV that a spreadsheet opens without running any of it."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from segdash.exports.data.cells import headers, spreadsheet_cells
from segdash.progress import Progress
from segdash.survey.survey import Survey

CELLS_AT_ONCE = 2_000_000
_FORMULA = r"^'*[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?$"


def write_csv(survey: Survey, path: Path, progress: Progress) -> None:
    """Each distinct value is escaped once, and rows are joined from those pieces."""
    header = _fields(pa.array(headers(survey), pa.string()))
    columns = [(_fields(cells.texts), cells.column.codes) for cells in spreadsheet_cells(survey)]
    plain = all(not pc.invert(pc.string_is_ascii(f)).true_count for f in (header, *(f for f, _ in columns)))
    step = max(CELLS_AT_ONCE // len(columns), 1)
    # Excel reads UTF-8 only after a byte order mark.
    with open(path, "w", encoding="ascii" if plain else "utf-8-sig", newline="") as file:
        file.write(",".join(header.to_pylist()) + "\r\n")
        for start in range(0, len(survey), step):
            progress(start / len(survey), "Writing the rows")
            parts = [(fields, codes[start : start + step]) for fields, codes in columns]
            cells = [fields.take(pa.array(codes, mask=codes < 0)) for fields, codes in parts]
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
            file.write("\r\n".join(lines.to_pylist()) + "\r\n")


def _fields(texts: pa.Array) -> pa.Array:
    """Text that would be a formula gets a leading apostrophe, which the reader takes off again."""
    risky = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    texts = pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, r'[",;\t\r\n]'), quoted, texts)
