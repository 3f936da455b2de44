"""Print a one-time link that sets an account's password: the way back in for a locked-out administrator."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from segdash.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="the account's name")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where projects are kept")


def run(args: Namespace) -> int:
    from segdash.settings import Settings
    from segdash.web.signin.accounts import Accounts

    settings = Settings.load(data_dir=args.data_dir)
    accounts = Accounts(settings.data_dir)
    account = accounts.named(args.name)
    if account is None:
        names = ", ".join(other.name for other in accounts.all()) or "none"
        raise InputError(f"There is no account “{args.name}”. Those in {settings.data_dir} are: {names}.")
    print(f"{settings.url}/welcome/{accounts.invite(account.id)}")
    return 0
