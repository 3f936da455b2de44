import pytest

from segdash import InputError
from segdash.segments.workshop import Workshop


def test_undo_and_redo_walk_through_cuts_and_names():
    split = Workshop().edit((1, 2), (2, 3, 4))
    named = split.edit((2, 3, 4), names={3: "Walkers"})
    assert (named.undo().cut, named.undo().styles.names) == ((2, 3, 4), {})
    assert named.undo().undo().cut == (1, 2)
    again = named.undo().undo().redo().redo()
    assert (again.cut, again.styles.names) == ((2, 3, 4), {3: "Walkers"})
    with pytest.raises(InputError):
        named.undo().edit((2, 3, 4), notes={2: "new"}).redo()


def test_the_final_segmentation_opens_first_and_a_name_is_never_overwritten():
    workshop = Workshop().save("Two", (1, 2)).save("Three", (2, 3, 4)).mark_final("Two")
    assert workshop.opening_cut == (1, 2)
    assert workshop.segmentation((4, 3, 2)).name == "Three"
    with pytest.raises(InputError, match="Another segmentation"):
        workshop.save("Two", (2, 3, 4))
    assert workshop.remove("Two").opening_cut == (2, 3, 4)
    assert Workshop.model_validate_json(workshop.model_dump_json()) == workshop
