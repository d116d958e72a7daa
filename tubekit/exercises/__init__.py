"""The checks that follow the course's exercises.

Pass your function to its check, as in ``tk.exercises.check_half_width(half_width)``. The check
tries it on several inputs, and says what is wrong and where to look.
"""

from tubekit.exercises import ch00, ch01, ch02, ch03, ch04, ch05, ch06, ch07, ch08, ch09, ch10
from tubekit.exercises.ch00 import *  # noqa: F403
from tubekit.exercises.ch01 import *  # noqa: F403
from tubekit.exercises.ch02 import *  # noqa: F403
from tubekit.exercises.ch03 import *  # noqa: F403
from tubekit.exercises.ch04 import *  # noqa: F403
from tubekit.exercises.ch05 import *  # noqa: F403
from tubekit.exercises.ch06 import *  # noqa: F403
from tubekit.exercises.ch07 import *  # noqa: F403
from tubekit.exercises.ch08 import *  # noqa: F403
from tubekit.exercises.ch09 import *  # noqa: F403
from tubekit.exercises.ch10 import *  # noqa: F403

__all__: list[str] = []
__all__ += ch00.__all__
__all__ += ch01.__all__
__all__ += ch02.__all__
__all__ += ch03.__all__
__all__ += ch04.__all__
__all__ += ch05.__all__
__all__ += ch06.__all__
__all__ += ch07.__all__
__all__ += ch08.__all__
__all__ += ch09.__all__
__all__ += ch10.__all__
