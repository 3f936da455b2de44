"""The table of methods: the only place that knows them by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segdash.cluster.answers import Answers
    from segdash.cluster.fitted import Fitted
    from segdash.cluster.options import Options
    from segdash.progress import Progress

TREE_LEVELS = 24
MOST_SEGMENTS = 40
DEFAULT_LEVELS = range(2, 9)
MOST_PAIRED = 5000


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    function: str
    """Where the fit lives. It is imported on use, because compiled kernels are slow to load."""
    settings: tuple[str, ...] = ()
    """The fields of a recipe that the method reads."""
    grows_tree: bool = False
    recommended: bool = False
    most_variables: int | None = None
    """For a method whose work grows with the square of the basis."""

    @property
    def fit(self) -> Callable[["Answers", "Options", "Progress"], "Fitted"]:
        return resolve_name(f"segdash.cluster.{self.function}")


METHODS = {
    "bagged": Method(
        "Bagged clustering",
        "Many bootstrap runs vote on one tree. Gives nearly the same segments every time.",
        "bagged.fit:fit_bagged",
        ("replicates", "centres", "base"),
        grows_tree=True,
        recommended=True,
    ),
    "bagged-published": Method(
        "Bagged clustering as published",
        "Dolnicar and Leisch's method to the letter. Another seed gives noticeably different segments.",
        "bagged.fit:fit_published",
        ("replicates", "centres", "base", "linkage"),
        grows_tree=True,
        recommended=True,
    ),
    "latent-class": Method(
        "Latent classes",
        "A probability model for any mix of scales. It can set aside variables that only hide the segments.",
        "latent.fit:fit_latent_class",
        ("select", "criterion"),
        recommended=True,
        most_variables=MOST_PAIRED,
    ),
    "kmeans": Method("k-means", "The conventional method, fitted for each number.", "plain:fit_kmeans"),
    "lvq": Method("LVQ", "k-means learned one respondent at a time.", "plain:fit_lvq"),
    "forest-cull": Method(
        "Random forest, then a model",
        "Second of five in Chrzan's comparison; it falls behind where most variables are noise.",
        "forests.fit:fit_forest_cull",
        most_variables=MOST_PAIRED,
    ),
    "tree-kmeans": Method(
        "Trees with k-means",
        "Third of five in Chrzan's comparison, far behind latent classes.",
        "forests.fit:fit_tree_kmeans",
        most_variables=MOST_PAIRED,
    ),
    "tree-pam": Method(
        "Trees with medoids",
        "Fourth of five in Chrzan's comparison.",
        "forests.fit:fit_tree_pam",
        most_variables=MOST_PAIRED,
    ),
    "forest-pam": Method(
        "Random forest with medoids", "Last of five in Chrzan's comparison.", "forests.fit:fit_forest_pam"
    ),
}
