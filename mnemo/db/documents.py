"""The journal's record of edits to Markdown files."""

from mnemo.db.connection import ScopedTables, name_of
from mnemo.db.journal import MADE, Recorder
from mnemo.db.tables import DocumentEdit, Inverse


class DocumentEdits(ScopedTables):
    def add(self, change: Recorder, path: str, before: str, after: str) -> None:
        change.insert(DocumentEdit, [{"scope": self._scope, "path": path, "before": before, "after": after}])

    def of_change(self, change_id: int) -> list[tuple[str, str, str]]:
        """(path, before, after), the last one first."""
        made = Inverse.select(Inverse.row_id).where(
            Inverse.change == change_id, Inverse.table_name == name_of(DocumentEdit), Inverse.field == MADE
        )
        query = DocumentEdit.select(DocumentEdit.path, DocumentEdit.before, DocumentEdit.after)
        return self._sql.rows(query.where(DocumentEdit.id.in_(made)).order_by(DocumentEdit.id.desc()))
