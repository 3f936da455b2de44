"""Public survey files, against the answers published with them. No setting is touched."""

from functools import cache

import numpy as np
import pytest

from segdash.survey.account import findings, weight_report
from segdash.survey.read import read_survey
from tests.survey.tables import answers, yes_of

# Respondents, and for some yes/no items the end of the name: how many said yes, of how many.
FILES = {
    "vacation.csv": (1000, {"rest and relax": (899, 1000), "do sports": (135, 1000)}),
    "volunteers.csv": (1415, {"help.others": (945, 1415), "career": (291, 1415)}),
    "auto.csv": (793, {"ch_quality": (361, 793), "ch_economy": (223, 793)}),
    "538_thanksgiving.csv": (1058, {"Brussel sprouts": (155, 964), "- Carrots": (242, 964)}),
    "538_nonvoters.csv": (5836, {}),
    "538_steak.csv": (550, {"smoke cigarettes?": (84, 537), "eat steak?": (430, 539)}),
    "hdv2003.csv": (2000, {}),
    "risk.csv": (563, {}),
    "bfi.csv": (2800, {}),
    "gss82.csv": (1202, {}),
    "carcinoma.csv": (118, {"A": (118 - 66, 118)}),
    "values.csv": (216, {"D": (216 - 67, 216)}),
    "heart.csv": (270, {}),
    "HouseVotes84.csv": (435, {"V1": (187, 423), "V4": (177, 424)}),
    "qualtrics_2016_3row.csv": (15, {"Q2_1": (9, 15)}),
    "qualtrics_legacy_2row.csv": (15, {"Q2_1": (9, 15)}),
    "qualtrics_current_3row.csv": (200, {"Q1.2": (187, 200), "Finished": (200, 200)}),
    "qualtrics_current_german_labels.csv": (1, {}),
    "sosci_utf16_tab.csv": (20, {"FINISHED": (15, 20)}),
    "surveymonkey_cncf_gitops.csv": (220, {}),
    "googleforms_starbucks.csv": (
        122,
        {"- Social Media": (89, 122), "word of mouth": (49, 122), "buying at Starbucks?": (94, 122)},
    ),
    "googleforms_bmw_de.xlsx": (
        170,
        {"da ich die BMW Open bereits besucht habe.": (26, 170), "ist mir nicht bekannt.": (51, 170)},
    ),
    "limesurvey_n2_codes.csv": (12, {"A8[SQ001]": (4, 11)}),
    "limesurvey_scicom_de.csv": (53, {}),
    "kobo_semicolon.csv": (15, {}),
    "kobo_repeat_group.xlsx": (5, {"reason.accomodation": (2, 5)}),
    "odk_safi_clean.csv": (131, {"mobile_phone": (86, 121), "radio": (86, 121), "memb_assoc": (33, 92)}),
    "redcap_checkboxes.csv": (4, {"check_one___1": (2, 2)}),
    "german_semicolon_automotive.csv": (45, {"Elektrotechnik": (11, 45), "Informatik": (29, 45)}),
    "german_decimal_comma_segment.csv": (300, {"Eigenheim": (134, 300)}),
    "spss_cola_mrsets.sav": (327, {"Q5_16_1": (213, 327), "Q5_25_1": (302, 327), "Q30_A": (38, 138)}),
    "spss_mrsets_alltypes.sav": (6, {"bool1": (3, 5), "bool2": (4, 6), "bool3": (0, 6)}),
    "spss_user_missing.sav": (7, {}),
    "spss_sample.zsav": (5, {}),
    "spss_label_edge_cases.sav": (5, {}),
    "spss_umlauts.sav": (4, {}),
    "stata_sample.dta": (5, {}),
    "stata_tagged_missing.dta": (8, {}),
}


@pytest.fixture(scope="module")
def real(shared):
    return cache(lambda name: read_survey(next((shared / "surveys").glob(f"*/{name}"))))


@pytest.mark.parametrize("file", FILES)
def test_respondents_and_yes_counts(real, file):
    survey, (respondents, counts) = real(file), FILES[file]
    assert len(survey) == respondents
    for ending, expected in counts.items():
        assert yes_of(survey, next(v.name for v in survey.variables if v.name.endswith(ending))) == expected


@pytest.mark.parametrize(
    ("file", "name", "answer", "count"),
    [
        ("heart.csv", "Class", "1", 150),
        ("kobo_semicolon.csv", "Gender", "Male", 11),
        ("spss_user_missing.sav", "mylabl", None, 2),
        ("spss_sample.zsav", "mylabl", "Male", 3),
        ("stata_sample.dta", "mylabl", "Female", 2),
        ("spss_umlauts.sav", "var1", "the ä umlaut", 2),
        ("spss_label_edge_cases.sav", "factor_n_duplicated", "A (2)", 1),
        ("stata_tagged_missing.dta", "x", None, 3),
    ],
)
def test_answer_counts(real, file, name, answer, count):
    assert answers(real(file), name).count(answer) == count


def test_none_is_an_answer(real):
    dinner, gitops = real("538_thanksgiving.csv"), real("surveymonkey_cncf_gitops.csv")
    names = list(dinner.table.columns)
    assert [answers(dinner, names[i - 1]).count("None") for i in (7, 9)] == [60, 146]
    assert [yes_of(dinner, names[i - 1])[0] for i in (37, 49)] == [40, 295]
    assert [yes_of(gitops, list(gitops.table.columns)[i - 1])[0] for i in (7, 8, 9, 17)] == [75, 23, 47, 5]


def test_means_and_complete_rows(real):
    risk, bfi = real("risk.csv"), real("bfi.csv")
    assert [risk.scores(v.name).mean().round(2) for v in risk.variables] == [
        2.19,
        2.4,
        2.01,
        2.03,
        2.27,
        2.02,
    ]
    assert real("german_decimal_comma_segment.csv").values("Alter").mean().round(3) == 41.232
    assert np.isfinite(sum(map(bfi.values, bfi.proposed_basis()))).sum() == 2436


@pytest.mark.parametrize(
    ("file", "name", "base", "unweighted", "weighted", "effective"),
    [
        ("538_nonvoters.csv", "Q18_3", 5788, 5.6, 6.0, 5205),
        ("538_nonvoters.csv", "Q19_1", 5836, 29.1, 27.7, 5205),
        ("hdv2003.csv", "cinema", 2000, 41.3, 44.5, 1231),
    ],
)
def test_weighted_shares(real, file, name, base, unweighted, weighted, effective):
    survey = real(file)
    values, weight = survey.values(name), survey.proposed_weight()
    answered = ~np.isnan(values)
    assert (answered.sum(), round(100 * values[answered].mean(), 1)) == (base, unweighted)
    assert round(100 * np.average(values[answered], weights=survey.weights(weight)[answered]), 1) == weighted
    assert round(weight_report(survey, weight).effective) == effective


@pytest.mark.parametrize("file", ["carcinoma.csv", "values.csv", "538_nonvoters.csv"])
def test_bare_one_and_two_is_a_question(real, file):
    assert any(finding.topic == "yes" and finding.question for finding in findings(real(file)))


@pytest.mark.parametrize(
    ("file", "first", "last"),
    [
        ("vacation.csv", 13, 32),
        ("volunteers.csv", 3, 21),
        ("auto.csv", 11, 31),
        ("hdv2003.csv", 13, 19),
        ("bfi.csv", 1, 25),
        ("HouseVotes84.csv", 2, 17),
    ],
)
def test_the_proposed_basis_is_the_studys_own(real, file, first, last):
    assert list(real(file).proposed_basis()) == list(real(file).table.columns)[first - 1 : last]
