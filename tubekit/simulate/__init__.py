"""Worlds with a known truth, and coverage studies that repeat a method in them."""

from . import clouds, designs, pairs, studies, worlds
from .clouds import *  # noqa: F403
from .designs import *  # noqa: F403
from .pairs import *  # noqa: F403
from .studies import *  # noqa: F403
from .worlds import *  # noqa: F403

__all__ = [*clouds.__all__, *designs.__all__, *pairs.__all__, *studies.__all__, *worlds.__all__]
