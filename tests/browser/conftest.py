import pytest

from tests.browser.driving import cancel_jobs, chromium, serving, watched_page


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("segdash")


@pytest.fixture(scope="session")
def server(data_dir):
    """The URL of a server for one person, which all browser tests share."""
    with serving(data_dir) as url:
        yield url


@pytest.fixture(scope="module", autouse=True)
def no_jobs_left(data_dir):
    """Every fit starts a validation, which would take the processor from later tests."""
    yield
    cancel_jobs(data_dir)


@pytest.fixture(scope="session")
def browser(program):
    with chromium(program("chromium", "chromium-browser", "google-chrome")) as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    """Fails its test on a console error or a request to another host."""
    page = watched_page(browser, server)
    yield page
    page.context.close()
    assert page.faults == []
