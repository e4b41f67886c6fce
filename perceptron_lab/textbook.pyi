from textbook import *  # noqa: F403
