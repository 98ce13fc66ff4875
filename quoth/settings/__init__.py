"""Every setting in one model, and where its values come from."""

from quoth.settings.model import Options, Settings
from quoth.settings.sources import load_settings

__all__ = ["Options", "Settings", "load_settings"]
