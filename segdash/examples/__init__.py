"""Simulated surveys to try the product on."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segdash.survey.survey import Survey


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    function: str
    """Where the simulation lives. It is imported on use, so that listing the examples costs nothing."""

    def survey(self) -> "Survey":
        return resolve_name(f"segdash.examples.{self.function}")()


EXAMPLES = {
    "guests": Example(
        "Summer guests in Austria (simulated)",
        "5,365 simulated guests, 12 yes/no holiday activities and five segments, after Dolnicar and Leisch.",
        "guests:guest_survey",
    ),
    "customers": Example(
        "Customer attitudes (simulated)",
        "Simulated customers, where only some questions tell the segments apart. For latent classes.",
        "customers:customer_survey",
    ),
}
