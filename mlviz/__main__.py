"""The `mlviz` command: copy the lessons to a folder of your own, and open them in JupyterLab."""

import argparse
import faulthandler
import os
import re
import signal
import sys
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlviz import __version__
from mlviz.copies import copy_lessons

FIRST_LESSON = "00_start_here.ipynb"
DECK_SETTINGS = "@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings"


def parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="mlviz",
        usage="mlviz [DIR] [--copy-only] [--update] [--lang CODE] [JupyterLab options]",
        description="Copy the lessons into DIR (default mlviz-lessons), and start JupyterLab. "
        "A file that is already there is changed only by --update, or by a change of language.",
        epilog="Other options go to JupyterLab, such as --no-browser or --port 8890. "
        "Stop it with Ctrl-C.",
        allow_abbrev=False,
    )
    option = parser.add_argument
    option("folder", metavar="DIR", nargs="?", type=Path, default="mlviz-lessons")
    option("--copy-only", action="store_true", help="do not start JupyterLab")
    option("--update", action="store_true", help="bring in corrections, keep your work, and stop")
    option("--lang", metavar="CODE", help="en, or ko for Korean; DIR remembers it")
    option("--version", action="version", version=f"mlviz {__version__}")
    # In `--port 8890` the number is no folder, so tie each value to its option first.
    tied: list[str] = []
    for word in words:
        if tied and not word.startswith("-") and takes_a_value(tied[-1]):
            tied[-1] += f"={word}"
        else:
            tied.append(word)
    options, for_jupyter = parser.parse_known_args(tied)
    if stray := [word for word in for_jupyter if not word.startswith("-")]:
        parser.error(f"{stray[0]!r} is a second folder. Put a name with spaces in quotes.")
    return options, for_jupyter


def takes_a_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word or word in ("--copy-only", "--update"):
        return False
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in [*LabApp.flags, "help", "h", "version"]


def stop(*_: object) -> None:
    """SIGTERM also shuts the kernels down. That can hang while a page is busy, so set a limit."""
    faulthandler.dump_traceback_later(10, exit=True)
    signal.raise_signal(signal.SIGTERM)


def end_slide_show(handler: Any, page_config: Any) -> Any:
    """Before each page loads. jupyterlab-deck would resume a show whose tab was closed."""
    file = Path(handler.extensionapp.user_settings_dir, DECK_SETTINGS)
    if file.exists():
        text, count = re.subn(r'("active"\s*:\s*)true', r"\1false", file.read_text("utf-8"))
        if count:
            file.write_text(text, "utf-8")
    return page_config


def start_jupyterlab(folder: Path, options: list[str]) -> None:
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    defaults = {
        "ServerApp.root_dir": str(folder),
        "LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
    }
    options += [f"--{key}={value}" for key, value in defaults.items() if key not in str(options)]
    options.append("-y")  # stop on the first Ctrl-C, without a question
    signal.signal(signal.SIGINT, stop)
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        options.append("--allow-root")
    # Another "python3" kernel on this machine may lack mlviz. Put ours first, for this run only.
    with TemporaryDirectory(prefix="mlviz-") as data:
        sharp = ["--InlineBackend.figure_formats=retina"]  # a large screen enlarges the pictures
        write_kernel_spec(Path(data, "kernels", "python3"), extra_arguments=sharp)
        paths = filter(None, [data, os.getenv("JUPYTER_PATH")])
        os.environ["JUPYTER_PATH"] = os.pathsep.join(paths)
        app: Any = LabApp
        server = app.initialize_server(options)
        server.web_app.settings["page_config_hook"] = end_slide_show
        server.start()


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack the folder's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    options, for_jupyter = parse(sys.argv[1:])
    folder = options.folder.expanduser().resolve()
    try:
        copy_lessons(folder, options.update, options.lang)
    except OSError as error:
        sys.exit(
            f"mlviz: cannot put the lessons in {folder}: {error.strerror}. No file is harmed. "
            "Name another folder, or mend the cause and run this again."
        )
    sys.stdout.flush()
    if not options.copy_only and not options.update:
        start_jupyterlab(folder, for_jupyter)


if __name__ == "__main__":
    main()
