"""The screens that are kept as snapshots and as screenshots, each reached by typing in the demo."""

from driving import Person

SCENES = {
    "memories": "jjj",
    "search": "/commit",
    "topics": "t",
    "forgotten": "[",
    "note": "jjj\n",
    "new-note": "n",
    "erase": "jjjX",
    "review": "2j",
    "sources": "3jjjljj",
    "sources-search": "3/coffee\n",
    "recall": "Rwhen do releases go out?",
    "merge-sources": "6jjj  ",
    "merge-conflicts": "6jjj  \njj\nlantern\n",
    "merge-preview": "6jjj  \njj\nlantern\n\n",
    "soul": "4j",
    "profile": "5j",
    "analytics": "7",
    "agents": "8",
    "channel-form": "]E",
    "routing": "Wa post on offline sync",
    "settings": "Sjj",
    "changes": "Hjjjjjjjj",
    "palette": ":chan",
    "help": "?",
    "theme-light": "Tlight\njjj",
    "theme-high-contrast": "Thigh\n2j",
}


async def act(pilot, scene):
    me = Person(pilot)
    await me.settle()
    for key in SCENES[scene]:
        await me.type(key)
    for field in me.app.screen.query("Input, TextArea"):
        field.cursor_blink = False
    await me.settle()
