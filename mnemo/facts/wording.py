"""Spells a note in one way, so that "User doesn't drive" and "i dont drive" can be read by the same rules."""

import re


def word_set(words: str) -> frozenset[str]:
    """The words of a list parted by spaces. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in words.split())


def any_of(words: str) -> str:
    """A pattern for any one word of such a list."""
    return rf"(?:\b(?:{'|'.join(words.split()).replace('_', ' ')})\b)"


_SHORT_FORMS = {
    "i'm": "i am", "im": "i am", "ive": "i have", "can't": "can not", "cant": "can not", "cannot": "can not",
    "won't": "will not", "wont": "will not", "anymore": "any more", "let's": "let us",
    **{f"{verb}nt": f"{verb} not" for verb in word_set("do does did is are was have has should would could")},
    **{f"{word}'s": f"{word} is" for word in word_set("it that there here what he she name")},
}  # fmt: skip
_ENDINGS = {"n't": " not", "'ve": " have", "'re": " are", "'ll": " will", "'d": " would"}
_FIRST_PERSON_VERBS = {"is": "am", "has": "have", "does": "do", "goes": "go", "studies": "study", "was": "was"}
_ADVERBS = word_set("now currently still also always never usually often really just recently no longer")


def spelled_out(text: str) -> str:
    """The text on one line with no contractions. Other words keep their letter case."""
    return " ".join(map(_in_full, text.replace("’", "'").split()))


def first_person(text: str) -> str:
    """Like `spelled_out`, and a note about "the user" becomes one by the user."""
    text = spelled_out(text)
    subject = re.match(r"(?i)(?:the )?user('s)? ", text)
    if not subject:
        return text
    words = text[subject.end() :].split()
    if subject[1]:
        return " ".join(["my", *words])
    for position, word in enumerate(words):
        if word not in _ADVERBS:
            words[position] = _FIRST_PERSON_VERBS.get(word, word.removesuffix("s"))
            break
    return " ".join(["i", *words])


def _in_full(word: str) -> str:
    lower = word.lower()
    if lower in _SHORT_FORMS:
        return _SHORT_FORMS[lower]
    if "'" in word:
        for ending, full in _ENDINGS.items():
            if lower.endswith(ending):
                return word[: -len(ending)] + full
    return word
