"""Reading a survey, against the bare library call on the same simulated file. Target: at most 2×."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
import pyreadstat

from benchmarks.common import argument_parser, print_table, seconds
from segdash.survey.read import read_survey

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "Don't know"]

Case = tuple[str, Path, dict[str, Callable[[Path], object]]]


def simulated(respondents: int, variables: int, words: bool) -> pd.DataFrame:
    """An id, an age and a weight, then batteries of ten: yes/no and ratings by turns."""
    rng = np.random.default_rng(0)
    columns: dict[str, object] = {
        "id": np.arange(respondents) + 100_000,
        "age": rng.integers(18, 90, respondents),
        "weight": rng.lognormal(0, 0.4, respondents).round(4),
    }
    for number in range(variables - len(columns)):
        answers = AGREEMENT if number // 10 % 2 else ["No", "Yes"]
        codes = rng.integers(0, len(answers), respondents, np.int8)
        columns[f"Q{number // 10 + 1}_{number % 10 + 1}"] = (
            pd.Categorical.from_codes(codes, answers) if words else codes
        )
    return pd.DataFrame(columns)


def cases(folder: Path, shrink: int) -> Iterator[Case]:
    csv_readers = {"pandas.read_csv": pd.read_csv, "pyarrow.csv.read_csv": pyarrow.csv.read_csv}
    for title, respondents, variables, words in (
        ("CSV of words", 150_000, 100, True),
        ("CSV of codes", 1_400_000, 30, False),
        ("wide CSV", 25_000, 2000, False),
    ):
        path = folder / "survey.csv"
        table = pyarrow.Table.from_pandas(simulated(respondents // shrink, variables, words))
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))
        yield f"{title}, {respondents // shrink:,} × {variables:,}", path, csv_readers
    frame, path = simulated(50_000 // shrink, 500, words=False), folder / "survey.sav"
    labels: dict[str, dict[float, str]] = {
        name: dict(enumerate(AGREEMENT if frame[name].max() > 1 else ["No", "Yes"]))
        for name in frame.columns[3:]
    }
    pyreadstat.write_sav(frame, str(path), variable_value_labels=labels, row_compress=True)
    yield (
        f"SPSS, {len(frame):,} × 500",
        path,
        {"pyreadstat.read_sav": lambda path: pyreadstat.read_sav(str(path))},
    )


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for title, path, libraries in cases(Path(folder), 100 if quick else 1):

            def timed(read: Callable[[Path], object], path: Path = path) -> float:
                return seconds(lambda: read(path), repeats=1 if quick else 2)

            ours, size = timed(read_survey), f"{path.stat().st_size / 1e6:.0f}"
            for library, read in libraries.items():
                bare = timed(read)
                rows.append([title, size, library, f"{bare:.2f}", f"{ours:.2f}", f"{ours / bare:.2f}×"])
    print_table(
        "Reading a survey", ["File", "MB", "Library call", "Its seconds", "read_survey", "Ratio"], rows
    )


if __name__ == "__main__":
    main()
