from plotting import *  # noqa: F403
