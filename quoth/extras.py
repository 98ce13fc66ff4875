"""How to install an extra, wherever quoth itself came from."""

import re
import shlex
import sys
from importlib.util import find_spec

from quoth.errors import QuothError


def missing_extra(extra: str) -> QuothError:
    """The error for a feature whose optional dependencies are not installed."""
    return QuothError(f"This needs the '{extra}' extra. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    """A sentence that ends in the command. It has a path of this machine, so never store it or send it to a client.

    The command names the extra's own requirements. quoth is not on PyPI, so its name could fetch a stranger's package,
    and the clone or the wheel that it came from may be gone.
    """
    from importlib.metadata import distributions

    for installed in distributions(name="quoth"):
        # A build leaves a quoth.egg-info in a clone, which can come first on the path and has no installer.
        installer = installed.read_text("INSTALLER")
        if installer and (wanted := _requirements(extra, installed.requires or [])):
            # Double quotes are the only ones that sh, cmd and PowerShell share.
            quoted = " ".join(f'"{requirement}"' for requirement in wanted)
            return f"To install it, run: {_install_command(installer.strip())} {quoted}"
    return f'To install it, run this in quoth\'s source folder: {_install_command("pip")} ".[{extra}]"'


def _requirements(extra: str, declared: list[str]) -> list[str]:
    parts = (line.partition(";") for line in declared)
    return [wanted.strip() for wanted, _, marker in parts if re.fullmatch(rf"""\s*extra == ["']{extra}["']""", marker)]


def _install_command(installer: str) -> str:
    """What installs into the running Python, which under pipx or `uv tool` is not the one on the PATH."""
    python = _quoted_path(sys.executable)
    if installer == "uv":
        return f"uv pip install --python {python}"
    return f"{python} -m pip install" if find_spec("pip") else f"pip --python {python} install"


def _quoted_path(path: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(path)
    # Each name is quoted by itself, since PowerShell takes a line that opens with a quote for a string.
    return "\\".join(name if re.fullmatch(r"[\w.:-]*", name) else f'"{name}"' for name in path.split("\\"))
