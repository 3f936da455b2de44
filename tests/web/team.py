"""An app with sign-in, and the people who visit it."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from segdash.projects.sharing import GuestLink
from segdash.settings import Settings
from segdash.web.app import create_app
from tests.web.caller import Caller

PASSWORD = "three plain words"


class Team:
    """Jobs stay queued: no process is started."""

    def __init__(self, data_dir, **settings):
        self.app = create_app(Settings(data_dir=data_dir, **{"sign_in": True, **settings}))
        self.site = self.app.server.extensions["segdash"]
        self.site.workers.manager.launch = lambda project_id, job_id: None
        self.store, self.accounts = self.site.store, self.site.accounts

    def stranger(self):
        return Caller(self.app.server.test_client())

    def member(self, name, administrator=False):
        """Signed in without the slow hashing of a password."""
        account = self.accounts.named(name) or self.accounts.create(name)
        if administrator:
            self.accounts.change(account.id, administrator=True)
        visitor = self.stranger()
        visitor.id = account.id
        with visitor.http.session_transaction() as session:
            session["_user_id"] = self.accounts.open_session(account.id)
        return visitor

    def colleague(self, project, right):
        visitor = self.member(f"colleague with {right.name}")
        project.share(lambda sharing: sharing.colleagues.update({visitor.id: right}))
        return visitor

    def guest(self, run):
        link = GuestLink(run=run.id, cut="3", name="For the client", expires=datetime.now(UTC) + timedelta(1))
        run.project.share(lambda sharing: sharing.links.append(link))
        visitor = self.stranger()
        assert visitor.get(f"/guest/{run.project.id}/{link.secret}").status_code == 302
        return visitor


@contextmanager
def running(data_dir, **settings):
    team = Team(data_dir, **settings)
    try:
        yield team
    finally:
        team.site.workers.stop()


def act(visitor, markup, **action):
    """Click or submit something in a `Markup`."""
    return visitor.fire(f"{markup}.action", {f"{markup}.action": action})
