import numpy as np
import pandas as pd
import pytest

import segdash
from segdash.analysis.selection import DOCUMENT, Ranking, fingerprint, rank_variables
from segdash.examples.customers import INFORMATIVE, customer_segments, customer_survey
from segdash.projects.store import Store
from segdash.segments.fit import fit_recipe
from segdash.segments.recipe import Recipe
from segdash.stats.agreement import adjusted_rand
from segdash.web.components import fragment
from tests.jobs.at_once import run_here


@pytest.fixture(scope="module")
def survey():
    return customer_survey()


@pytest.fixture(scope="module")
def ranking(survey):
    return rank_variables(
        survey, Recipe.of(survey, None, "latent-class", range(3, 6), select=True), resamples=8
    )


def test_six_of_the_examples_hundred_variables_matter(ranking):
    kept, masking = ranking.candidates[:6], ranking.candidates[6:]
    assert len(masking) == 94
    assert {candidate.name for candidate in kept} == set(ranking.chosen) == set(INFORMATIVE)
    assert sum(candidate.share for candidate in kept) == pytest.approx(1)
    assert all(candidate.frequency == 1 for candidate in kept)
    assert 0 < np.mean([candidate.frequency for candidate in masking]) < 0.05
    assert ranking.segments == ranking.proposals["bic"] == 4


def test_overrides_go_before_the_model(survey, ranking):
    edited = ranking.overridden("spend", "out").overridden("cards", "in").overridden("no such variable", "in")
    assert set(edited.chosen) == {*INFORMATIVE, "cards"} - {"spend"}
    assert edited.overridden("spend", "").overrides == {"cards": "in"}
    solution = fit_recipe(survey, edited.latent_recipe(survey))
    assert solution.selected(4) == edited.chosen
    assert adjusted_rand(solution.labels(4), customer_segments()) > 0.75


def test_only_edits_that_matter_make_a_ranking_stale(survey):
    codebook, spend = survey.codebook, survey.variable("spend")
    assert fingerprint(codebook.replacing(spend.but(role="background"))) == fingerprint(codebook)
    assert fingerprint(codebook.replacing(spend.but(kind="count"))) != fingerprint(codebook)


def test_the_job_says_so_where_nothing_discriminates_and_keeps_overrides(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(300, 8))).add_prefix("<b>")
    store = Store(tmp_path)
    project = store.create("Noise", survey=segdash.Survey.from_frame(frame))
    project.documents.write(DOCUMENT, Ranking(overrides={"<b>0": "out", "gone": "in"}))
    job = run_here(store, project.create_job("select_variables", basis=list(frame), levels=[2, 3]))
    assert job.status == "done"
    ranking = project.documents.read(DOCUMENT, Ranking)
    assert (ranking.chosen, ranking.overrides) == ([], {"<b>0": "out"})
    page = fragment("build_selection.html", ranking=ranking)
    assert "Nothing discriminates" in page
    assert "<b>" not in page
