from experiments import *  # noqa: F403
