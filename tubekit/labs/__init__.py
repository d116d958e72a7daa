"""The course's live labs. Call one, with no argument, as the last line of a notebook cell.

`tubekit.labs.canvas` says how to write another.
"""

from tubekit.labs import (
    bands,
    compression,
    duality,
    ellipsoids,
    fano,
    fans,
    hulls,
    own_data,
    sps,
    tubes,
)
from tubekit.labs.bands import *  # noqa: F403
from tubekit.labs.compression import *  # noqa: F403
from tubekit.labs.duality import *  # noqa: F403
from tubekit.labs.ellipsoids import *  # noqa: F403
from tubekit.labs.fano import *  # noqa: F403
from tubekit.labs.fans import *  # noqa: F403
from tubekit.labs.hulls import *  # noqa: F403
from tubekit.labs.own_data import *  # noqa: F403
from tubekit.labs.sps import *  # noqa: F403
from tubekit.labs.tubes import *  # noqa: F403

__all__: list[str] = []
__all__ += tubes.__all__
__all__ += duality.__all__
__all__ += fans.__all__
__all__ += compression.__all__
__all__ += hulls.__all__
__all__ += fano.__all__
__all__ += sps.__all__
__all__ += ellipsoids.__all__
__all__ += bands.__all__
__all__ += own_data.__all__
