"""What search knows of English. Other languages lose nothing by it, and gain nothing."""


def _words(text: str) -> list[str]:
    return text.split()


# They say little about what is wanted, and are in so many rows that they make a search several times slower.
STOP_WORDS = frozenset(
    _words("""a about after all also am an and any are as at be been before being but by can could d did do does doing
    for from had has have having he her hers him his how i if in into is it its just ll m me my of on or our ours re s
    she should so some such t than that the their them then there these they this those to us ve was we were what when
    where which while who whom whose why will with would you your""")
)

# A prompt made of these alone is about nothing that memory could help with.
CHATTER = frozenset(
    _words("""again ahead alright bye carry continue cool done fine go good great hello hey hi keep going looks morning
    next nice no nope not now ok okay perfect please proceed right sorry sounds stop sure thank thanks try wait work
    works yeah yep yes""")
)

# The index strips regular endings, but cannot know that "bought" is "buy".
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven,
    eat ate eaten, fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten, get got gotten,
    give gave given, go went gone, grow grew grown, hear heard, hold held, keep kept, know knew known, lead led,
    leave left, lose lost, make made, meet met, pay paid, person people, ride rode ridden, run ran, say said,
    see saw seen, sell sold, send sent, sing sang sung, sleep slept, speak spoke spoken, spend spent, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, wear wore worn, win won,
    write wrote written"""
FORMS = {word: forms for forms in map(_words, _IRREGULAR.split(",")) for word in forms}

ASKS_FOR_A_TIME = r"(?i)\b(when|how long|(what|which) (time|day|date|week|month|year)|ago)\b"
