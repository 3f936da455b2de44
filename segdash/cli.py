"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from segdash.errors import InputError

COMMANDS = {
    "serve": "start the dashboard (the default)",
    "inspect": "show how a survey file is read",
    "fit": "segment a survey and write a deliverable",
    "score": "place a new wave in the segments of a saved model",
    "invite": "print a one-time link that creates an account, or resets its password",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    parser = argparse.ArgumentParser(prog="segdash", description="Market segmentation.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == words[0]:
            module = import_module(f"segdash.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except InputError as error:
        print(f"segdash: {error}", file=sys.stderr)
    except OSError as error:
        print(f"segdash: {error.strerror or error}: {error.filename or ''}".rstrip(": "), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
