from demo import *  # noqa: F403
