import numpy as np
import pytest

from segdash.examples.planted import DESIGNS, random_profiles


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_segments_answer_by_their_profiles(design):
    planted = design(0)
    for segment, chances in enumerate(planted.profiles, 1):
        own = planted.items[planted.labels == segment]
        assert (np.abs(own.mean(0) - chances) < 4.5 * np.sqrt(chances * (1 - chances) / len(own))).all()
    assert (design(0).items == planted.items).all() and (design(1).items != planted.items).any()


def test_the_last_random_profile_is_a_niche():
    labels = random_profiles(0).labels
    assert (len(labels), np.sum(labels == 5)) == (3000, 120)
