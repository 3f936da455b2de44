"""An administrator's list of accounts. It gives no access to anybody's projects."""

from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from segdash.web.access import require_administrator
from segdash.web.address import Address
from segdash.web.components import Markup, fragment
from segdash.web.signin.accounts import INVITATION_DAYS
from segdash.web.signin.guests import base_url
from segdash.web.site import site

_CHANGES = {
    "promote": {"administrator": True},
    "demote": {"administrator": False},
    "disable": {"disabled": True},
    "enable": {"disabled": False},
}


def layout(address: Address) -> Component:
    return html.Div(
        [html.H1("Accounts"), Markup(_table(), id="accounts", className="card stack")],
        className="page accounts",
    )


def register(app: Dash) -> None:
    @app.callback(Output("accounts", "html"), Input("accounts", "action"), prevent_initial_call=True)
    def act(action: dict[str, Any]) -> str:
        require_administrator()
        accounts = site().accounts
        if action["action"] in _CHANGES:
            accounts.change(action["account"], **_CHANGES[action["action"]])
            return _table()
        account_id = (
            accounts.create(action["value"]["name"]).id if action["action"] == "add" else action["account"]
        )
        return _table(account_id, f"{base_url()}/welcome/{accounts.invite(account_id)}")


def _table(invited: str = "", link: str = "") -> str:
    me = require_administrator()
    accounts = sorted(site().accounts.all(), key=lambda account: account.name.casefold())
    return fragment(
        "accounts.html", accounts=accounts, me=me, invited=invited, link=link, days=INVITATION_DAYS
    )
