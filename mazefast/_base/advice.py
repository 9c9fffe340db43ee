"""Advice that names an option. A message holds it as Python writes it, and the command line shows it as a flag."""

import re

_OPTION = re.compile(r"`([a-z_]+)=(?:Moves\(([a-z_]+)=)?([^`]*?)(?(2)\))`")


def option(name: str, value: object = None) -> str:
    """An option for a message: `wall='light'`, or without a value `wall=`."""
    return f"`{name}={'' if value is None else ascii(value).replace('`', chr(92) + 'x60')}`"


def as_flags(message: str) -> str:
    """The message with --wall light for `wall='light'`, and --wrap for `moves=Moves(wrap=True)`."""
    return _OPTION.sub(_flag, message) if "`" in message else message


def _flag(found: re.Match[str]) -> str:
    import ast
    import shlex

    flag = "--" + (found[2] or found[1]).replace("_", "-").replace("format", "from")
    if found[3] in ("", "True"):
        return flag
    try:
        value = ast.literal_eval(found[3])
    except (ValueError, SyntaxError):
        return found[0]
    word = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{flag}{'=' if word.startswith('-') else ' '}{shlex.quote(word)}"
