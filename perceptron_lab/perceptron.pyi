from perceptron import *  # noqa: F403
