"""The largest input that is read."""

from segdash.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_EXPANDED_BYTES = 2_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
# A sheet passes through Python objects, which cost far more than the other formats' cells.
MAX_SHEET_CELLS = 50_000_000


def check_shape(rows: int, columns: int, max_cells: int | None = None) -> None:
    _check(columns, MAX_COLUMNS, "columns")
    _check(rows, MAX_ROWS, "rows")
    check_cells(rows * columns, max_cells or MAX_CELLS)


def check_cells(count: int, limit: int) -> None:
    _check(count, limit, "cells")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"The file has more than {limit:,} {what}, which is the limit for its format. "
            "Remove the variables you do not need, or draw a sample of respondents."
        )


def check_expansion(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise InputError(
            f"The file would expand to {size / 1e6:,.0f} MB; the limit is {MAX_EXPANDED_BYTES / 1e6:,.0f} "
            "MB. Remove the variables you do not need, or save it as CSV."
        )
