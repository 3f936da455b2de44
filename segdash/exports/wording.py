"""What the deck, the tables and the report all say in words. The method note is written from the recipe."""

from importlib.metadata import version

from segdash.analysis.study import Segment, View
from segdash.analysis.tallies import tally_view
from segdash.analysis.validation.report import badge
from segdash.exports.brief import Brief
from segdash.figures.formats import percent
from segdash.segments.methods import METHODS
from segdash.survey.codebook import Condition

MOST_NAMED = 6
SIMULATED = "Simulated data: no real respondent gave these answers."
_SETTINGS = {
    "replicates": "{:,} replicates",
    "centres": "{} centres per replicate",
    "base": "base method {}",
    "linkage": "{} linkage",
    "select": "with variable selection",
    "criterion": "criterion {}",
}
_VERDICTS = {
    "natural": (
        "Yes: these are distinct, natural segments",
        "Respondents fall into groups that are steadier or more sharply separated than a smooth continuum "
        "of answers would give.",
    ),
    "reproducible": (
        "Broadly: these are reproducible regions of the market",
        "New samples give a similar split, clearly more so than shuffled answers do. But the segments shade "
        "into one another, and are not separate types of people.",
    ),
    "convenient": (
        "Not reliably: this is one convenient way to divide the market",
        "The split is not clearly steadier than one of shuffled answers, so another sample may well give "
        "other segments.",
    ),
}
_SPELLINGS = {"kmeans": "k-means", "lvq": "LVQ", "ward": "Ward", "bic": "BIC", "micl": "MICL"}


def subtitle(view: View) -> str:
    named = f"{view.segmentation.name}: " if view.segmentation.name else ""
    return f"{named}{len(view.segments)} segments among {_assigned(view):,} respondents"


def base_note(brief: Brief) -> str:
    weighted = ", weighted" if brief.view.study.weighted else ""
    simulated = " Simulated data." if brief.simulated else ""
    return f"Base: {_assigned(brief.view):,} respondents{weighted}.{simulated}"


def stability_text(segment: Segment) -> str:
    if segment.stability is None:
        return "not checked"
    return f"{badge(segment.stability)}, {percent(segment.stability)}"


def verdict(brief: Brief) -> tuple[str, str] | None:
    """On this number of segments, and addressed to the client: the screen's verdict advises the analyst."""
    validation, count = brief.validation, len(brief.view.segments)
    if not (validation and validation.verdict):
        return None
    structure = next((level.structure for level in validation.levels if level.k == count), None)
    if structure is None or not brief.view.even:
        return "Judge each segment by its own stability", "This cut was not among those tested as a whole."
    return _VERDICTS[structure]


def method_note(brief: Brief) -> list[tuple[str, str]]:
    """Headings with their paragraphs."""
    view, recipe = brief.view, brief.view.study.solution.recipe
    settings = [
        _SETTINGS[name].format(_SPELLINGS.get(value, value))
        for name in METHODS[recipe.method].settings
        if (value := getattr(recipe, name))
    ]
    shaped = "" if view.even else " They were shaped by splitting and merging branches of the tree."
    method = (
        f"{METHODS[recipe.method].title} ({', '.join([*settings, f'random seed {recipe.seed}'])}), computed "
        f"with segdash {version('segdash')}. The solution shown has {len(view.segments)} segments.{shaped}"
    )
    return [
        ("Sample", _sample(brief)),
        ("Basis", _basis(view)),
        ("Method", method),
        ("Stability", _stability(brief)),
        ("Tests", _tests(view)),
    ]


def _assigned(view: View) -> int:
    return sum(segment.respondents for segment in view.segments)


def _sample(brief: Brief) -> str:
    view, study = brief.view, brief.view.study
    said = [SIMULATED] if brief.simulated else []
    said.append(
        f"The file holds {len(study.survey):,} respondents, and {_assigned(view):,} are in a segment."
    )
    if conditions := study.survey.codebook.filters:
        kept = " and ".join(_condition(view, condition) for condition in conditions)
        said.append(f"The filter keeps those for whom {kept}, and leaves out {study.filtered_out:,}.")
    if study.unassigned:
        said.append(f"{study.unassigned:,} gave no usable answer to the basis questions.")
    if weight := study.solution.recipe.weight:
        effective = tally_view(view).everyone.effective[0]
        label = study.survey.variable(weight).label
        said.append(f"Figures are weighted by “{label}”; the effective base is {effective:,.0f}.")
    else:
        said.append("Figures are unweighted.")
    return " ".join(said)


def _condition(view: View, condition: Condition) -> str:
    parts = [" or ".join(f"“{answer}”" for answer in condition.answers)] if condition.answers else []
    bounds = (("at least", condition.low), ("at most", condition.high))
    parts += [f"{side} {bound:,.10g}" for side, bound in bounds if bound is not None]
    return f"“{view.study.survey.variable(condition.variable).label}” is {' and '.join(parts)}"


def _basis(view: View) -> str:
    study = view.study
    variables = [study.survey.variable(name) for name in study.solution.recipe.basis]
    stems = [variable.battery or variable.label for variable in variables]
    named = [
        f"“{stem}”" + (f" ({stems.count(stem)} items)" if stems.count(stem) > 1 else "")
        for stem in dict.fromkeys(stems)
    ]
    more = f" and {len(named) - MOST_NAMED} more" if len(named) > MOST_NAMED else ""
    count = f"{len(variables)} variable{'s' * (len(variables) > 1)}"
    said = f"The segments were formed on {count}: {', '.join(named[:MOST_NAMED])}{more}."
    if prepared := sum(variable.derived is not None for variable in variables):
        said += f" {prepared} of them were recoded from the original answers."
    if study.solution.fitted.selection:
        kept = len(study.solution.selected(len(view.segments)))
        said += f" The method kept {kept} of them as telling the segments apart."
    return said


def _stability(brief: Brief) -> str:
    validation = brief.validation
    if not (validation and validation.verdict and validation.effort):
        return "Stability was not checked."
    provisional = (
        "" if validation.complete else " The check was still running, so its figures are provisional."
    )
    return (
        f"The method was run again on {validation.effort.pairs} pairs of bootstrap samples, and on reference "
        "data without segments. A segment's stability is its mean overlap (Jaccard) with the closest segment "
        f"of those runs.{provisional}"
    )


def _tests(view: View) -> str:
    design = ", in their design-based forms for weighted data" if view.study.weighted else ""
    return (
        "Background questions did not shape the segments. They are tested with chi-square or Kruskal-Wallis "
        f"tests{design}, at the 5% level, and adjusted for the number of questions (Holm). Basis variables "
        "differ by construction, so they are not tested."
    )
