"""How a command reports: progress and mistakes on standard error, with no traceback."""

import errno
import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kg.errors import InputError
from kg.packages import PACKAGES


@contextmanager
def reporting() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # torch and transformers import many objects, which the collector would walk again and again.
    gc.set_threshold(100_000, 50, 50)
    logging.basicConfig(format="%(message)s")
    for package in PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        yield
    except (InputError, OSError) as error:
        full = os.strerror(errno.ENOSPC) in str(error)
        cure = " The disk is full: make room, and run the command again." * full
        print(f"error: {error}{cure}", file=sys.stderr)
        raise SystemExit(2) from None
