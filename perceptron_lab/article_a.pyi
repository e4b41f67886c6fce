from article_a import *  # noqa: F403
