"""`plot(result)` for any result, and the figures that the chapters draw.

Each function returns the Axes that it drew on. `style` holds the course's colours.
"""

from tubekit.plotting import (
    comparison,
    duality,
    fans,
    hulls,
    information,
    regions,
    studies,
    style,
    tubes,
)
from tubekit.plotting._plot import plot
from tubekit.plotting.comparison import *  # noqa: F403
from tubekit.plotting.duality import *  # noqa: F403
from tubekit.plotting.fans import *  # noqa: F403
from tubekit.plotting.hulls import *  # noqa: F403
from tubekit.plotting.information import *  # noqa: F403
from tubekit.plotting.regions import *  # noqa: F403
from tubekit.plotting.studies import *  # noqa: F403
from tubekit.plotting.style import *  # noqa: F403
from tubekit.plotting.tubes import *  # noqa: F403

__all__ = ["plot"]
__all__ += style.__all__
__all__ += tubes.__all__
__all__ += duality.__all__
__all__ += fans.__all__
__all__ += studies.__all__
__all__ += hulls.__all__
__all__ += information.__all__
__all__ += regions.__all__
__all__ += comparison.__all__
