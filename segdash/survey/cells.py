"""What a cell's text means: its key for comparisons, and its number."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# What statistics programs and spreadsheets write into an empty cell. "None" is an answer.
BLANKS = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "null", "#null!", "<na>", "nat", ".", "-", "--", "?"}
    | {"#div/0!", "#value!", "#ref!", "#nv", "\\n"}
)
# Beyond this lie infinity, and the -1.8e308 with which SPSS marks an empty cell.
_LARGEST = 1e60
_TYPOGRAPHY = str.maketrans("’‘´`–—−“”", "''''---\"\"", "\u200b\ufeff")
_UNITS = r"^[$€£¥]\s?|\s?[$€£%]$"
_GROUPING = {".": "[,'’ ]", ",": "[.'’ ]"}
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


def key(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing, typography or a full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    text = " ".join(text.casefold().replace("\0", "").split())
    return text[:-1] if text[-1:] == "." and text[-2:-1].isalpha() else text


def number_text(number: float) -> str:
    """A number's key and display: 3.0 is "3"."""
    number = float(number)
    return str(int(number)) if number.is_integer() and abs(number) < 1e18 else repr(number)


def as_number(code: str) -> float | None:
    try:
        number = float(code)
    except ValueError:
        return None
    return number if abs(number) < _LARGEST and code.isascii() and "_" not in code else None


def numbers_among(codes: Iterable[str]) -> list[float]:
    return [number for code in codes if (number := as_number(code)) is not None]


def real(numbers: np.ndarray) -> np.ndarray:
    return np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)


def unguard(text: str) -> str:
    """Drops the apostrophe with which exports keep a spreadsheet from running text as a formula."""
    return _GUARD.sub("", text)


def parse_numbers(texts: pa.Array, decimal: str) -> np.ndarray:
    """The number each text spells, or NaN. The other decimal mark wins where it reads more of them."""
    if decimal == ".":
        try:
            numbers = pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
            return real(numbers)
        except pa.ArrowInvalid:
            pass
    numbers = np.full(len(texts), np.nan)
    maybe = pc.match_substring_regex(texts, r"^[\s\x{a0}+\-−($€£¥.,]*\p{Nd}[^a-df-zA-DF-Z]*$")
    if not maybe.true_count:
        return numbers
    texts = pc.utf8_trim_whitespace(pc.utf8_normalize(texts.filter(maybe), "NFKC"))
    texts = pc.replace_substring_regex(pc.replace_substring(texts, "−", "-"), r"^-([$€£¥])", r"\1-")
    texts = pc.replace_substring_regex(texts, _UNITS, "")
    # An accountant's minus: (12.5) or 12.5-. "(1)" is a code, and "65-" a band.
    texts = pc.replace_substring_regex(texts, r"^\((\d+[.,][\d.,]+)\)$|^(\d+[.,][\d.,]+)-$", r"-\1\2")
    found = _parse(texts, decimal)
    if np.isnan(found).any():
        other = _parse(texts, "," if decimal == "." else ".")
        if np.isnan(other).sum() < np.isnan(found).sum():
            found, other = other, found
        found = np.where(np.isnan(found), other, found)
    numbers[maybe.to_numpy(zero_copy_only=False)] = found
    return numbers


@lru_cache(maxsize=256)
def numbers_of_answers(texts: frozenset[str], decimal: str) -> dict[str, float]:
    """`parse_numbers` for a short list, which the many items of a battery share."""
    listed = list(texts)
    return dict(zip(listed, parse_numbers(pa.array(listed, pa.string()), decimal).tolist(), strict=True))


def _parse(texts: pa.Array, decimal: str) -> np.ndarray:
    whole = rf"(\d+|[1-9]\d{{0,2}}({_GROUPING[decimal]}\d{{3}})+)"
    pattern = rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"
    valid = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
    plain = pc.replace_substring(pc.replace_substring_regex(valid, _GROUPING[decimal], ""), ",", ".")
    numbers = pc.cast(plain, pa.float64()).to_numpy(zero_copy_only=False)
    return real(numbers)
