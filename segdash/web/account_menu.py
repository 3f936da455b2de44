"""The visitor's corner of the header."""

from dash import dcc, get_relative_path, html
from dash.development.base_component import Component

from segdash.web import access


def account_menu() -> Component | None:
    """Nothing for one person on loopback."""
    account = access.account()
    if account is None:
        return None if access.is_member() else html.Span("Guest · read-only", className="account-guest")
    entries = [
        dcc.Link("Accounts", href=get_relative_path("/accounts")) if account.administrator else None,
        html.A("Change password", href=get_relative_path("/password")) if account.password else None,
        html.Form(
            html.Button("Sign out", type="submit"), action=get_relative_path("/sign-out"), method="post"
        ),
    ]
    return html.Details([html.Summary(account.name), html.Div(entries)], className="account-menu")
