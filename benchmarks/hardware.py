"""The machine that a figure was measured on."""

import os
import platform
import re
from pathlib import Path

_INT8_FEATURES = ("avx2", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp", "i8mm")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe() -> str:
    """The processor, memory and system, and how busy the machine is now."""
    listing = Path("/proc/cpuinfo")
    details = listing.read_text() if listing.exists() else ""
    named = re.search(r"model name\s*: (.+)", details)
    processor = named[1] if named else platform.processor() or platform.machine()
    features = [feature for feature in _INT8_FEATURES if feature in details.split()]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{', '.join([processor, f'{cores()} cores', *features])}; {memory / 1e9:.0f} GB of memory; "
        f"{platform.system()}; Python {platform.python_version()}. Load average at the start: {os.getloadavg()[0]:.1f}."
    )
