"""Every route, page and callback, visited with a private project's ids by people who must not have it.

A new callback or route fails here until it passes `access`, or is listed below as needing no project.
"""

import re
from collections import defaultdict
from pkgutil import iter_modules
from types import SimpleNamespace

import pytest
from dash import Input, Output

from segdash.exports import shelf
from segdash.projects.project import Project
from segdash.projects.sharing import Right
from segdash.web import access, pages
from segdash.web.pages import describe, explore
from tests.projects.samples import ROW_SECRET, SECRET, fitted_run, small_project
from tests.web.caller import key
from tests.web.team import running

CALLBACKS_WITHOUT_A_PROJECT = {
    # They pass on what the browser has sent, and read nothing.
    "data.reading.show_reading",
    "deliver.waves.show_scored",
    "describe.banner.choose_question",
    # They start a project of the visitor's own.
    "home.starting.take_file",
    "home.starting.open_example",
}
FOR_EVERYBODY = {
    "/healthz",
    "/sign-in",
    "/sign-out",
    "/_favicon.ico",
    "/assets/<path:filename>",
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
}
# The empty frame of the app, and what a member does to their own account and files.
ROUTES_WITHOUT_A_PROJECT = {
    *("/", "/<path:path>", "/static/<path:filename>", "/password", "/upload"),
    *("/_dash-layout", "/_dash-dependencies", "/_dash-update-component", "/_reload-hash"),
}
PAGES = [page.name for page in iter_modules(pages.__path__)]
TABS = [*explore.TABS, *describe.TABS]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with running(tmp_path_factory.mktemp("walk")) as team:

        @team.app.callback(Output("leak", "children"), Input("leak", "n_clicks"))
        def planted_without_a_check(_):
            return team.store.open(team.store.ids()[0]).name

        owner = team.member("Owner")
        project = small_project(team.store, owner.id)
        run, unshared = fitted_run(project), fitted_run(project)
        file_id, path = shelf.new_place(run, "rows.csv")
        path.write_text(ROW_SECRET)
        visitors = {
            "owner": owner,
            "stranger": team.stranger(),
            "another user": team.member("Another", administrator=True),
            "guest of another run": team.guest(unshared),
            "guest": team.guest(run),
            "viewer": team.colleague(project, Right.VIEW),
        }
        job = project.create_job("export", run_id=run.id, slot="ids")
        yield SimpleNamespace(
            team=team, project=project, run=run, job=job, file_id=file_id, visitors=visitors
        )


@pytest.fixture
def observe(world, monkeypatch):
    """Makes a request, and tells what it did to the private project."""
    events = set()

    def spy(kind, event, applies):
        original = kind.__init__

        def noted(self, *args):
            events.update([event] if applies(*args) else [])
            original(self, *args)

        monkeypatch.setattr(kind, "__init__", noted)

    spy(access.Refused, "refused", lambda _: True)
    spy(Project, "opened", lambda folder: folder == world.project.folder)

    def files():
        stored = (path for path in world.project.folder.rglob("*") if path.is_file() and path.name != ".lock")
        return {path: path.stat().st_mtime_ns for path in stored}

    def observe(request):
        events.clear()
        before, response = files(), request()
        text = response.get_data().decode(errors="replace")
        found = {"changed": files() != before, "content": SECRET in text, "rows": ROW_SECRET in text}
        return events | {name for name, happened in found.items() if happened}, response

    return observe


def forged(world, dependency, tab):
    """Gets a callback past its first look at the input. Every id in it is the private project's."""
    ids = {"project": world.project.id, "run": world.run.id, "id": world.job.id, "file": world.file_id}
    address = {"path": f"/p/{ids['project']}/explore", "query": {"run": ids["run"], "cut": "3", "tab": tab}}
    anything = {
        **ids,
        **address,
        **{"action": "delete", "edit": "save", "value": {"name": "Changed"}, "account": "", "axis": "x"},
        **{"editor": "a tab", "status": "done", "args": {"run_id": ids["run"]}, "variable": "region"},
        "points": [{"customdata": 1}],
    }
    by_property = {
        "n_clicks": 1,
        "n_intervals": 1,
        "value": "1",
        "cellValueChanged": [{"data": {"name": "id"}}],
    }
    return by_property.get(dependency["property"], anything)


def walk_callbacks(world, observe, who):
    """What each callback did, over all of its triggers."""
    visitor, seen = world.visitors[who], defaultdict(set)
    for callback in world.visitors["owner"].callbacks():
        function = world.team.app.callback_map[callback["output"]]["callback"]
        name = f"{function.__module__.removeprefix('segdash.web.pages.')}.{function.__name__}"
        for trigger in map(key, callback["inputs"]):
            for tab in TABS if trigger == "address.data" else TABS[:1]:

                def request(callback=callback, trigger=trigger, tab=tab):
                    return visitor.send(callback, lambda wanted: forged(world, wanted, tab), trigger)

                events, response = observe(request)
                seen[name, callback["output"]] |= events | {response.status_code}
    return seen


def doing(seen, events):
    return {name for (name, _), happened in seen.items() if happened & events}


def walk_routes(world, observe, who):
    visitor, seen = world.visitors[who], {}
    ids = {"project_id": world.project.id, "run_id": world.run.id, "file_id": world.file_id}
    for rule in world.team.app.server.url_map.iter_rules():
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: ids.get(part[1], "guess"), rule.rule)
        for method in rule.methods - {"HEAD", "OPTIONS"} if rule.rule not in FOR_EVERYBODY else ():
            options = {"method": method, "query_string": {"run": world.run.id, "name": "a"}}
            events, response = observe(lambda path=path, options=options: visitor.http.open(path, **options))
            seen[rule.rule, method] = events | {response.status_code}
    return seen


def walk_pages(world, observe, who):
    visitor, paths = world.visitors[who], [f"/p/{world.project.id}/{page}" for page in PAGES]
    query = {"run": world.run.id, "reading": world.project.id}
    return {
        (path.rpartition("/")[2], path): observe(lambda path=path: visitor.page(path, **query))[0]
        for path in [*paths, *(f"/{page}" for page in PAGES)]
    }


PLANTED = {f"{__name__}.planted_without_a_check"}


def test_a_stranger_gets_nowhere(world, observe):
    assert set().union(*walk_callbacks(world, observe, "stranger").values()) == {401}
    assert set().union(*walk_routes(world, observe, "stranger").values()) <= {302, 401, 403}


@pytest.mark.parametrize("who", ["another user", "guest of another run"])
def test_every_callback_refuses_somebody_elses_project(world, observe, who):
    seen = walk_callbacks(world, observe, who)
    unchecked = {name for (name, _), events in seen.items() if "refused" not in events}
    # This visitor is an administrator, which opens the accounts and no project.
    allowed = CALLBACKS_WITHOUT_A_PROJECT | {"accounts.act"}
    assert unchecked - allowed == PLANTED
    assert doing(seen, {"opened", "changed", "content", "rows"}) == PLANTED


@pytest.mark.parametrize("who", ["another user", "guest of another run"])
def test_every_route_and_page_refuses_somebody_elses_project(world, observe, who):
    routes = walk_routes(world, observe, who)
    assert {rule for (rule, _), events in routes.items() if 403 not in events} <= ROUTES_WITHOUT_A_PROJECT
    assert not doing(routes | walk_pages(world, observe, who), {"opened", "changed", "content", "rows"})


@pytest.mark.parametrize("who", ["guest", "viewer"])
def test_a_read_only_visitor_sees_results_but_gets_no_row_and_changes_nothing(world, observe, who):
    projects = world.team.store.ids()
    seen = (
        walk_callbacks(world, observe, who)
        | walk_routes(world, observe, who)
        | walk_pages(world, observe, who)
    )
    assert not doing(seen, {"changed", "rows"}) and world.team.store.ids() == projects
    assert doing(seen, {"content"}) >= {"explore.draw", "describe.draw"}
    assert doing(seen, {"refused"}) >= {"accounts.act", "data", "build", "deliver"}


def test_a_guest_can_neither_upload_nor_start_a_project(world, observe):
    assert doing(walk_callbacks(world, observe, "guest"), {"refused"}) >= {
        "home.starting.take_file",
        "home.starting.open_example",
    }
    assert world.visitors["guest"].upload("a.csv", b"a").status_code == 403


def test_the_walk_does_notice_rows_and_changes(world, observe):
    seen = walk_routes(world, observe, "owner")
    assert len(doing(seen, {"rows"})) >= 2 and doing(seen, {"changed"}) == {"/upload/<project_id>"}
