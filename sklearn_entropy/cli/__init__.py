"""The ``sklearn-entropy`` command. Heavy libraries load only once a subcommand runs."""

import multiprocessing
import os
import signal
import sys

from .app import app

SIGNALLED = 128  # plus the signal's number, by the shell's convention


def main() -> None:
    """Run the command. Whatever the user can mend ends in one line and a non-zero status."""
    # Turn a polite kill into an exception, so that partial files are removed.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(SIGNALLED + number))
    try:
        _run()
    except BrokenPipeError:
        _silence_stdout()
        sys.exit(1)
    except OSError as error:
        _silence_stdout()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, ImportError, MemoryError) as error:
        _fail(str(error) or type(error).__name__)
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's usage errors, whose class moves between releases
            raise
        _fail(error.format_message(), status=2)


def _run() -> None:
    try:
        status = app(standalone_mode=False)
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = SIGNALLED + signal.SIGINT
    except SystemExit as stop:
        status = stop.code
    if isinstance(status, int) and status > SIGNALLED and not multiprocessing.active_children():
        os._exit(status)  # files are cleaned up by now, and a thread may be deep in a long record
    sys.exit(status)


def _silence_stdout() -> None:
    """Or Python would report the same failure again as it flushes on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int = 1) -> None:
    printable = "".join(c if c.isprintable() else " " for c in message)
    print(f"error: {printable}", file=sys.stderr)
    sys.exit(status)
