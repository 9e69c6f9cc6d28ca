"""What a merge reads: the notes that have a text or a key in common."""

import json
from collections import Counter
from collections.abc import Sequence

from mnemo.db.connection import ScopedTables

_TEXTS_AND_KEYS = """
    SELECT id, iif(typeof(fingerprint) = 'blob', unseal(fingerprint), fingerprint),
        iif(typeof(key) = 'blob', unseal(key), key)
    FROM note NOT INDEXED WHERE scope = ? AND state = 'active' AND channel IN (SELECT value FROM json_each(?))
"""


class Overlaps(ScopedTables):
    def among(self, channels: Sequence[int]) -> list[int]:
        """One pass over the table is several times quicker than grouping by two indexes."""
        rows = self._sql.rows(_TEXTS_AND_KEYS, self._scope, json.dumps(channels))
        texts, keys = Counter(row[1] for row in rows), Counter(row[2] for row in rows if row[2] is not None)
        return [note for note, text, key in rows if texts[text] > 1 or keys.get(key, 0) > 1]
