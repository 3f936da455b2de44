"""The manual's commands outside its samples: setting up, serving, deploying and measuring."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from contextlib import closing
from pathlib import Path

import pytest
import requests
import yaml

from segdash.cli import main
from segdash.projects.store import Store
from segdash.web.signin.accounts import Accounts
from tests.jobs.servers import Installation, free_port, until
from tests.manual import ROOT, command, commands, fences, text_of
from tests.projects.samples import small_project
from tests.web.team import PASSWORD

SERVE, TEST = r"python run\.py", r"python run\.py test"
SYNOPSIS = r"(segdash|python run\.py(?= COMMAND)) .*"
INSTALL = r'pip install (-e )?"?\.(\[\w+\])?"?'
SCRIPT = r"python -m (benchmarks|docs)\..*|pytest .*"
BENCHMARK = r"python -m benchmarks\..*"
COMPOSE = r"docker compose .*"
WORKER = r"celery .*"
# tests/jobs/test_celery.py starts the worker. `git pull` has nothing of segdash in it.
KNOWN = (SERVE, TEST, SYNOPSIS, INSTALL, SCRIPT, COMPOSE, WORKER, "gunicorn", "git pull")

SERVICES = yaml.safe_load(text_of(ROOT / "compose.yaml"))["services"]
DEPLOYMENT = dict(fences(ROOT / "docs" / "deployment.md"))
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def each(pattern):
    return pytest.mark.parametrize("line", [line for line in commands() if re.fullmatch(pattern, line)])


def options(line):
    return re.findall(r"(?<![\w-])--[\w-]+", line)


def test_every_command_has_a_test():
    assert [line for line in commands() if not re.fullmatch("|".join(KNOWN), line)] == []


@pytest.fixture
def checkout(tmp_path):
    """A clone whose .venv borrows pip and the dependencies from this one, so nothing is downloaded."""
    folder = tmp_path / "checkout"
    (folder / "tests").mkdir(parents=True)
    for name in ("run.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("segdash", "assets"):
        (folder / name).symlink_to(ROOT / name)
    venv.create(folder / ".venv", symlinks=True)
    lent = dict.fromkeys(("PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"), "1")
    # pip reads this one the other way round: 0 switches the isolation off.
    lent |= {"PIP_NO_BUILD_ISOLATION": "0", "PYTHONPATH": sysconfig.get_path("purelib"), "PATH": PATH}
    return folder, lent


def test_run_py_installs_and_serves_the_page(checkout, tmp_path):
    folder, lent = checkout
    with closing(Installation(tmp_path, traps=False)) as server:
        server.environment |= lent
        server.web = server.spawn("sh", "-c", f"cd {shlex.quote(str(folder))} && {command(SERVE)}")
        server.wait_for_health()
        assert f"segdash is at {server.url}/" in server.log.read_text()
        assert "Find the segments in a survey" in server.client().page("/").text
    assert (folder / ".venv/bin/segdash").exists()


def test_run_py_runs_the_tests_in_its_environment_and_passes_their_verdict_on(checkout):
    folder, lent = checkout
    (folder / "tests/test_one.py").write_text("import sys\ndef test_one(): assert not sys.prefix")
    environment = os.environ | lent | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-vv"}
    ran = subprocess.run(command(TEST).split(), cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 1 and f"assert not '{folder / '.venv'}'" in ran.stdout, ran


def test_run_py_leaves_no_environment_that_failed_to_get_its_pip(tmp_path, monkeypatch):
    def without_ensurepip(builder, context):
        raise subprocess.CalledProcessError(1, "ensurepip")

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", without_ensurepip)
    script = runpy.run_path(shutil.copy(ROOT / "run.py", tmp_path))
    with pytest.raises(subprocess.CalledProcessError):
        script["create_environment"]()
    assert not (tmp_path / ".venv").exists()


@each(SYNOPSIS)
def test_a_synopsis_names_a_command_and_its_options(line, capsys):
    name = re.sub(r"^(segdash|python run\.py) \[?(COMMAND)?", "", line).split("]")[0].split()[:1]
    with pytest.raises(SystemExit, match="0"):
        main([*name, "--help"])
    assert set(options(line)) <= set(options(capsys.readouterr().out))


@each(INSTALL)
def test_an_installation_names_extras_that_exist(line):
    extras = tomllib.loads(text_of(ROOT / "pyproject.toml"))["project"]["optional-dependencies"]
    assert set(re.findall(r"\[(\w+)\]", line)) <= set(extras)


@each(SCRIPT)
def test_a_script_exists_with_its_options(line):
    words = line.split()
    if words[0] == "pytest":
        assert all((ROOT / word).exists() for word in words[1:] if "/" in word)
        return
    module = ROOT / words[2].replace(".", "/")
    source = text_of(module / "__main__.py" if module.is_dir() else module.with_suffix(".py"))
    assert '__name__ == "__main__"' in source or module.is_dir()
    assert all(f'"{option}"' in source + text_of(ROOT / "benchmarks/common.py") for option in options(line))


@pytest.mark.slow
@each(BENCHMARK)
def test_a_benchmark_prints_its_tables_in_a_quick_run(line, shared):
    ran = subprocess.run(
        [sys.executable, *line.split()[1:], "--quick"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert re.search(r"^\|---.*\n\| .*\d", ran.stdout, re.MULTILINE), ran.stdout


@pytest.mark.slow
def test_the_screenshots_are_made_again(tmp_path):
    arguments = command(r"python -m docs\..*").split()[1:]
    subprocess.run([sys.executable, *arguments, "--into", tmp_path], cwd=ROOT, check=True)
    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(ROOT / "docs" / "images"))


@each(COMPOSE)
def test_a_docker_command_fits_the_compose_file(line):
    parts = re.fullmatch(
        r"docker compose(?: --profile (?P<profile>\w+))? "
        r"(up --detach( --build)?|stop|start|down --volumes|(logs|exec|run --rm -T) (?P<service>\w+).*)",
        line,
    )
    profiles = {profile for service in SERVICES.values() for profile in service.get("profiles", ())}
    assert parts["profile"] in {None, *profiles}
    service = SERVICES[parts["service"] or "web"]
    assert "profiles" not in service and service["volumes"] == ["data:/data"]
    assert (ROOT / service["build"] / "Dockerfile").exists()


def test_the_compose_file_starts_the_documented_worker():
    assert SERVICES["worker"]["command"] == command(WORKER).split()


def inside_the_container(pattern, server, folder):
    """Runs what a Docker command would run in the container, with the server's data folder as /data."""
    line = command(f"docker compose .* web {pattern}").partition(" web ")[2]
    line = line.replace("/data", shlex.quote(str(server.store.data_dir)))
    return subprocess.check_output(line, shell=True, cwd=folder, env=server.environment, text=True)


def start_nginx(nginx, server, folder):
    """With the documented block. Returns its port."""
    port, block = free_port(), DEPLOYMENT["nginx"].replace(":8050", f":{server.port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {kind};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port};\n{block} }} }}"
    )
    server.spawn(nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
    return port


def test_a_deployment_from_its_first_start_to_a_restored_backup(tmp_path, program):
    settings = dict(line.split("=", 1) for line in DEPLOYMENT["ini"].splitlines())
    public = settings["SEGDASH_PUBLIC_URL"]
    with closing(Installation(tmp_path, traps=False)) as server, requests.Session() as http:
        http.trust_env = False
        server.environment |= settings | {"PATH": PATH, "WEB_CONCURRENCY": "1"}
        port = start_nginx(program("nginx", "/usr/sbin/nginx"), server, tmp_path)
        proxy = f"http://127.0.0.1:{port}/segdash"
        server.web = server.spawn(command("gunicorn"))
        server.wait_for_health()
        link = until(lambda: re.search(r"Create the administrator at (\S+)", server.log.read_text()))[1]
        form = {"name": "NAME", "new": PASSWORD, "again": PASSWORD}
        assert link.startswith(public)
        created = http.post(link.replace(public, proxy), data=form, allow_redirects=False)
        assert (created.status_code, created.headers["Location"]) == (303, "/segdash/")
        link = inside_the_container("segdash invite NAME", server, tmp_path).strip()
        assert link.startswith(public)
        assert "Choose a password for NAME" in http.get(link.replace(public, proxy)).text

    data_dir, project = server.store.data_dir, small_project(server.store)
    inside_the_container("tar .* > .*", server, tmp_path)
    shutil.rmtree(data_dir)
    data_dir.mkdir()
    inside_the_container("tar .* < .*", server, tmp_path)
    assert len(Store(data_dir).open(project.id).survey()) == 120
    assert Accounts(data_dir).verify("NAME", PASSWORD)
