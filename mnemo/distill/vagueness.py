"""Whether a clause names anything. "I love helping people" is true for good, and tells an assistant nothing."""

import re

from mnemo.facts.wording import any_of, word_set
from mnemo.search.english import STOP_WORDS

# Words that anyone could say of anything. Their endings in -s, -ed, -ing and -ly count too.
_GENERAL = STOP_WORDS | word_set("""
    not no own up out now more most than through always never usually often sometimes ever even still much many lot ton
    bit few little big huge total whole every quite well way kind sort part mix one thing stuff something anything
    everything everyone someone other another each together around along back ago last next lately recently soon time
    day week month year moment minute be been get got go went gone going make made do done have had take took give gave
    keep kept stay find found try see seen look feel felt know think want need like love enjoy prefer hate adore start
    put come bring brought show help support share spend spent talk say tell let learn grow grew push lead mean believe
    strive continue remind work live living life world people person friend family folk community place project idea
    story experience journey dream goal passion passionate fan favorite favourite motivation motivate inspire
    inspiration success failure challenge progress difference impact change opportunity chance effort strength hope joy
    fun blast smile laugh memory vibe energy spirit heart mind self yourself myself ourselves ability value mistake
    struggle step good great nice cool awesome amazing wonderful beautiful lovely best better special important positive
    happy glad proud grateful thankful excited exciting thrilled sad calm peaceful tough hard busy true real new
    different small full sure right down close closer strong ready able focus focused improve cheer bond appreciate
    explore adventure discover beginner newbie rookie funny name tend set use allergic biggest restore future forward
    move slow mostly recommendation care cope team rock quit anytime
""")
# Said to the listener out of warmth.
_WARMTH = re.compile(
    any_of("""each_other one_another (?:here|there|around|rooting)_for_(?:you|me|us) proud_of your_dreams? yourself
        let_me_know wishing_you be_sure_to_tell (?:motivates?|inspires?|helps?)_me_(?:to_)?(?:stay|find|keep)
        everything_you_do hard_work (?:if|whenever|any_?time)_you_need (?:will|to)_pay_off
        a_(?:blast|great_time|good_time) (?:my|our|a)_(?:motivation|rock|inspiration|blessing) ya_know
        (?:so|such)_(?:much|a|an) (?:grateful|thankful|thrilled|excited|blessed|lucky|stoked|in_awe)""")
)
_UNFINISHED = re.compile(r"\b(?:but|and|to|the|a|sometimes|even|have|last|(?:makes?|made) (?:me|us))$")


def is_vague(plain: str) -> bool:
    if _WARMTH.search(plain) or _UNFINISHED.search(plain):
        return True
    return all(map(_is_general, re.findall(r"\w[\w+#]*", plain.replace("'s", ""))))


def _is_general(word: str) -> bool:
    stem = re.sub(r"(?:ing|ed|ly|e?s)$", "", word)
    spellings = (stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem))  # making, getting, tried
    return word in _GENERAL or (stem != word and not _GENERAL.isdisjoint(spellings))
