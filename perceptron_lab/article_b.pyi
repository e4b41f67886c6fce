from article_b import *  # noqa: F403
