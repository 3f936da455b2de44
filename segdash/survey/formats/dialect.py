"""How a text file is written: its encoding, separator and decimal mark."""

import codecs
import re
from itertools import islice
from typing import Literal

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from segdash.errors import InputError
from segdash.survey.codebook import SEPARATORS
from segdash.survey.table import Column

LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# A table has too little prose to tell Windows' code pages apart, so only the commonest is a candidate.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_UTF8 = ("ascii", "utf-8", "utf-8-sig")
_SAMPLE_ROWS = 30
_SAMPLE_BYTES = 5000


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None:
        found = chardet.detect(
            data, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding="utf-8"
        )
        encoding = found["encoding"] or "utf-8"
    try:
        encoding = codecs.lookup(encoding).name
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"“{encoding}” is not a known encoding. Try utf-8 or cp1252.") from error
    except UnicodeError as error:
        raise InputError(
            f"The file is not {encoding} text ({error}). Choose its encoding, or save it again as UTF-8."
        ) from error
    data, encoding = (data, "utf-8") if encoding in _UTF8 else (text.encode(), encoding)
    return data.removeprefix(codecs.BOM_UTF8), encoding


def code_page_question(columns: list[Column]) -> list[str]:
    """For a file that was taken to be Windows-1252, with some of the words that depend on it."""
    texts = pa.concat_arrays([pa.array([c.name for c in columns]), *(c.values[:1000] for c in columns)])
    accented = " ".join(texts.filter(pc.invert(pc.string_is_ascii(texts)))[:50].to_pylist())
    words = [f"“{word[:30]}”" for word in dict.fromkeys(accented.split()) if not word.isascii()]
    question = (
        f"Is this spelled right: {', '.join(words[:4])}? The file does not name its encoding, and was read "
        "as Western European. If not, choose the encoding: cp1250 is Central European, and cp1251 Cyrillic."
    )
    return [question] if words else []


def find_separator(data: bytes) -> str:
    # The first rows, without their quoted text, whose tabs and line breaks mislead the detector.
    unquoted = re.sub(rb'"[^"]*(?:"|$)', b"q", data[:1_000_000])
    ends = [line.end() for line in islice(LINE.finditer(unquoted), _SAMPLE_ROWS)]
    end = next((end for end in ends[4:] if end > _SAMPLE_BYTES), max(ends, default=0))
    sample = unquoted[:end].decode(errors="ignore")
    present = [separator for separator in SEPARATORS if separator in sample]
    if present in ([], [","]):
        return ","
    import clevercsv  # slow to load

    dialect = clevercsv.Detector().detect(sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def decimal_mark(columns: list[Column], separator: str) -> tuple[Literal[".", ","], list[str]]:
    """The mark that the file's numbers use. "1,234" alone does not tell."""
    sample = pa.concat_arrays([column.values[:200] for column in columns])
    unclear = pc.match_substring_regex(sample, r"^-?[1-9]\d{0,2}[.,]\d{3}$")
    clear = sample.filter(pc.invert(unclear))
    commas = pc.match_substring_regex(clear, r"^-?[\d.]*\d,\d+$|^[1-9]\d{0,2}(\.\d{3}){2}$").true_count
    points = pc.match_substring_regex(clear, r"^-?[\d,]*\.\d+$|^[1-9]\d{0,2}(,\d{3}){2,}$").true_count
    if commas != points:
        return "," if commas > points else ".", []
    mark: Literal[".", ","] = "," if separator == ";" else "."
    if not unclear.true_count:
        return mark, []
    example = sample.filter(unclear)[0].as_py()
    meaning = "a decimal" if mark in example else "a whole number with a thousands mark"
    return mark, [f"Is “{example}” {meaning}? It was read as one. If not, change the decimal mark."]
