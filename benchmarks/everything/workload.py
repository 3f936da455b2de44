"""One simulated survey in every file format, and the list of features to time on it."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyreadstat

from benchmarks.inputs import simulated_frame

SHAPES = {
    "small": (300, 10, 10),
    "usual": (3_000, 30, 200),
    "large": (30_000, 30, 200),
    "wide": (1_000, 30, 1_970),
}
FORMATS = (".csv", ".xlsx", ".sav", ".dta", ".parquet")
EXPORTS = (
    ("deck", ".pptx"),
    ("tables", ".xlsx"),
    ("report", ".html"),
    ("data", ".csv"),
    ("data", ".xlsx"),
    ("data", ".sav"),
    ("typing", ".xlsx"),
)
SEGMENTS = 5


@dataclass(frozen=True)
class Workload:
    folder: Path
    basis: list[str]
    weight: str | None

    def file(self, extension: str = ".csv") -> Path:
        return self.folder / f"survey{extension}"


def write_workload(folder: Path, size: str, untidy: bool, seed: int) -> Workload:
    frame, basis = simulated_frame(*SHAPES[size], seed, untidy)
    workload = Workload(folder, basis, "weight" if untidy else None)
    frame.to_csv(workload.file(".csv"), index=False)
    frame.to_excel(workload.file(".xlsx"), index=False, engine="xlsxwriter")
    frame.to_parquet(workload.file(".parquet"))
    categories = frame.select_dtypes("category")
    labels = {name: dict(enumerate(column.cat.categories)) for name, column in categories.items()}
    codes = {name: column.cat.codes.where(column.notna()) for name, column in categories.items()}
    coded = pd.DataFrame({**dict(frame.items()), **codes}).astype(float)
    pyreadstat.write_sav(coded, str(workload.file(".sav")), variable_value_labels=labels, row_compress=True)
    pyreadstat.write_dta(coded, str(workload.file(".dta")), variable_value_labels=labels)
    return workload


def export_title(kind: str, extension: str) -> str:
    return f"Export {kind} {extension}"
