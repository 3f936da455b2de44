import pytest

from tests.exports.samples import awkward_validation, awkward_view


@pytest.fixture
def view(tmp_path_factory):
    return awkward_view(tmp_path_factory.getbasetemp())


@pytest.fixture
def validation(tmp_path_factory):
    return awkward_validation(tmp_path_factory.getbasetemp())
