"""Features from sentences: the bag of words.  [B 6.3]"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from ..perceptron import MAX_CELLS, check_range
from .base import Transform, allocate_result, find_indices

CHINESE = "\u3400-\u9fff"
CHINESE_RUN = re.compile(f"[{CHINESE}]+")
ASCII_WORD = re.compile("[a-z0-9]+(?:'[a-z]+)?")


@dataclass(eq=False)
class BagOfWords(Transform):
    """Give each word a feature, which counts that word in each sentence.  [B 6.3]

    Parameters
    ----------
    ngrams : int
        Chinese has no spaces, so its "words" are all runs of up to this many characters.
    pieces : bool
        Also count runs of 3 to 5 letters, so that "works" and "worked" have some in common.
    max_words : int
        Keep only this many words: those that appear in the most sentences.
    tfidf : bool
        Give rare words more weight, and scale each sentence to norm 1.

    Attributes
    ----------
    words_ : list of str
        The word of each feature.
    idf_ : ndarray
        The inverse document frequency of each word, by which `tfidf` multiplies its count.

    Examples
    --------
    >>> bag = BagOfWords().fit(["Good, good phone", "很好"])
    >>> bag.words_
    ['good', 'phone', '好', '很', '很好']
    >>> bag.transform(["GOOD good value 好"]).tolist()
    [[2.0, 0.0, 1.0, 0.0, 0.0]]
    """

    ngrams: int = 2
    pieces: bool = False
    max_words: int = 10_000
    tfidf: bool = False

    takes_sentences = True

    def validate_input(self, X: ArrayLike) -> np.ndarray:
        """Return the tokens of each sentence in X."""
        check_range("ngrams", self.ngrams, 1, 10, integer=True)
        sentences = np.asarray(X, dtype=object)
        if sentences.ndim != 1 or sentences.size == 0:
            raise ValueError(f"X has shape {sentences.shape}; expected a list of sentences.")
        for index, sentence in enumerate(sentences):
            if not isinstance(sentence, str):
                raise ValueError(f"X[{index}] is {sentence!r}; expected a sentence.")
        return np.fromiter(map(self.tokenise_sentence, sentences), dtype=object)

    def tokenise_sentence(self, sentence: str) -> tuple[str, ...]:
        """Return the words of one `sentence`.

        >>> BagOfWords().tokenise_sentence("It's OK, 很好")
        ("it's", 'ok', '很', '好', '很好')
        """
        is_ascii = sentence.isascii()
        if is_ascii:
            words = ASCII_WORD.findall(sentence.lower())
        else:
            sentence = _normalise_text(sentence).replace("’", "'")
            words = _compile_word_pattern().findall(sentence)
        if self.pieces:
            words += ["~" + piece for word in words for piece in _list_ngrams(f"<{word}>", 3, 5)]
        if not is_ascii:
            for characters in CHINESE_RUN.findall(sentence):
                words += _list_ngrams(characters, 1, self.ngrams)
        return tuple(words)

    def learn(self, X: np.ndarray) -> None:
        check_range("max_words", self.max_words, 1, MAX_CELLS, integer=True)
        sentence_counts = Counter(chain.from_iterable(map(dict.fromkeys, X)))
        if not sentence_counts:
            raise ValueError("X holds no words. Is it the column of sentences?")
        self.words_ = sorted(word for word, _ in sentence_counts.most_common(self.max_words))
        counts = np.array([sentence_counts[word] for word in self.words_])
        self.idf_ = 1 + np.log((1 + len(X)) / (1 + counts))  # the inverse document frequency

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        result = allocate_result((len(X), len(self.words_)))
        rows = np.repeat(np.arange(len(X)), [len(words) for words in X])
        columns = find_indices(chain.from_iterable(X), self.words_)
        # Most of the result is 0, so compute only the other cells.
        flat_indices = (rows * result.shape[1] + columns)[columns >= 0]
        flat_indices, counts = np.unique(flat_indices, return_counts=True)
        rows, columns = np.divmod(flat_indices, result.shape[1])
        values = counts.astype(float)
        if self.tfidf:
            values *= self.idf_[columns]
            values /= np.sqrt(np.bincount(rows, weights=values**2))[rows]
        result[rows, columns] = values
        return result


def group_duplicates(sentences: Iterable[str]) -> list[int]:
    """Return one group index per sentence, equal for duplicates. Pass it to `train_test_split`.

    Parameters
    ----------
    sentences : list of str
        Two are duplicates if they differ only in letter case, spaces or punctuation.

    Examples
    --------
    >>> group_duplicates(["Great phone!", "Broke.", "great phone"])
    [0, 1, 0]
    """
    tokeniser = BagOfWords(ngrams=1)
    first_indices: dict[str, int] = {}
    groups = []
    for index, sentence in enumerate(sentences):
        letters = "".join(tokeniser.tokenise_sentence(sentence)).replace("'", "")
        groups.append(first_indices.setdefault(letters, index))
    return groups


def _normalise_text(text: str) -> str:
    """Fold the letter case, and spell each accented letter in one way."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


@cache
def _compile_word_pattern() -> re.Pattern[str]:
    r"""Match a word that is not Chinese. \w omits combining marks, such as Hindi's vowels."""
    characters = map(chr, range(0x300, 0x20000))
    marks = "".join(c for c in characters if unicodedata.category(c).startswith("M"))
    letter = rf"[^\W_{CHINESE}]"
    word = rf"{letter}+(?:[\u200c\u200d]?(?:[{marks}]|{letter})+)*+"  # a joiner may be inside it
    return re.compile(rf"{word}(?:'(?!\d){word})?")


def _list_ngrams(text: str, min_length: int, max_length: int) -> list[str]:
    ngrams = []
    for length in range(min_length, max_length + 1):
        ngrams += [text[start : start + length] for start in range(len(text) - length + 1)]
    return ngrams
