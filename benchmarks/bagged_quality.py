"""How stable the two bagged forms are, and how well they find planted segments. Nothing here is timed."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks.common import SURVEYS, argument_parser, print_table, survey_items, yes_no_answers
from segdash.cluster.answers import Answers
from segdash.cluster.bagged.fit import fit_bagged, fit_published
from segdash.cluster.fitted import Fitted
from segdash.cluster.latent.fit import fit_latent_class
from segdash.cluster.options import Options
from segdash.examples.planted import DESIGNS, Planted
from segdash.progress import Progress, silent
from segdash.stats.agreement import adjusted_rand, contingency, jaccard

Method = Callable[[Answers, Options, Progress], Fitted]
FORMS = (fit_bagged, fit_published)
LEVELS = tuple(range(3, 9))


def cuts(method: Method, sample: Answers, everyone: Answers, seed: int, refit: bool = False) -> np.ndarray:
    fitted = method(sample, Options(LEVELS, seed, refit=refit), silent)
    placement = fitted.placement if sample is everyone else fitted.model.place(everyone)
    return placement.labels[[fitted.levels.index(k) for k in LEVELS]]


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.mean([adjusted_rand(*pair) for pair in zip(first, second, strict=True)]))


def explained(items: np.ndarray, labels: np.ndarray) -> float:
    within = sum(
        items[labels == segment].var(0).sum() * np.mean(labels == segment) for segment in set(labels)
    )
    return 1 - within / items.var(0).sum()


def reruns(items: np.ndarray, seeds: Sequence[int]) -> list[float]:
    answers = yes_no_answers(items)
    forms = [[cuts(form, answers, answers, seed) for seed in seeds] for form in FORMS]
    stable = [np.mean([agreement(*pair) for pair in itertools.combinations(runs, 2)]) for runs in forms]
    return stable + [np.mean([explained(items, labels) for run in runs for labels in run]) for runs in forms]


def new_samples(items: np.ndarray, seeds: Sequence[int]) -> list[float]:
    answers = yes_no_answers(items)

    def pair(method: Method, seed: int, refit: bool) -> float:
        rows = np.random.default_rng(seed).integers(len(items), size=(2, len(items)))
        fits = (cuts(method, answers.take(rows[side]), answers, 2 * seed + side, refit) for side in (0, 1))
        return agreement(*fits)

    ways = ((fit_bagged, False), (fit_published, False), (fit_bagged, True))
    return [np.mean([pair(method, seed, refit) for seed in seeds]) for method, refit in ways]


def true_model(planted: Planted) -> np.ndarray:
    chances, sizes = planted.profiles, np.bincount(planted.labels)[1:]
    logs = planted.items @ np.log(chances / (1 - chances)).T + np.log(1 - chances).sum(1) + np.log(sizes)
    return logs.argmax(1) + 1


def recovery(planted: Planted, seed: int) -> list[list[float]]:
    """Per method, the ARI with the truth and the best Jaccard with the last segment."""
    k, answers = len(planted.profiles), yes_no_answers(planted.items)
    found = [form(answers, Options((k,), seed), silent).placement.labels[-1] for form in FORMS]
    found.append(fit_latent_class(answers, Options((k,), seed, refit=True), silent).placement.labels[-1])
    return [
        [adjusted_rand(planted.labels, labels), jaccard(contingency(planted.labels, labels))[-1].max()]
        for labels in (*found, true_model(planted))
    ]


def survey_rows(measure: Callable[[np.ndarray], list[float]], ratio_of: int) -> Iterator[list[object]]:
    table = np.array([measure(survey_items(name)) for name in SURVEYS])
    for name, row in zip((*SURVEYS, "Mean"), (*table, table.mean(0)), strict=True):
        yield [name, *row, row[ratio_of] / row[ratio_of + 1]]


def report_surveys(seeds: Sequence[int]) -> None:
    print_table(
        f"Reruns with {len(seeds[:10])} seeds, mean over 3 to 8 segments",
        ("Survey", "ARI, default", "ARI, published", "R², default", "R², published", "R² ratio"),
        survey_rows(lambda items: reruns(items, seeds[:10]), 2),
    )
    print_table(
        f"New-sample stability (ARI) over {len(seeds)} pairs of bootstrap samples, mean over 3 to 8 segments",
        ("Survey", "Default", "Published", "Default with a refit's replicates", "Default / published"),
        survey_rows(lambda items: new_samples(items, seeds), 0),
    )


def report_planted(seeds: Sequence[int]) -> None:
    found = np.array([[recovery(design(seed), seed) for seed in seeds] for design in DESIGNS.values()]).mean(
        1
    )
    names = (*DESIGNS, "Mean", "Jaccard with the niche")
    rows = (*found[..., 0], found[..., 0].mean(0), found[-1, :, 1])
    print_table(
        f"ARI with the planted segments, {len(seeds)} data sets each",
        ("Design", "Default", "Published", "Latent classes", "True model", "Default / published"),
        ([name, *row, row[0] / row[1]] for name, row in zip(names, rows, strict=True)),
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", choices=("surveys", "planted"))
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + (2 if arguments.quick else 20))
    if arguments.only != "planted":
        report_surveys(seeds)
    if arguments.only != "surveys":
        report_planted(seeds)


if __name__ == "__main__":
    main()
