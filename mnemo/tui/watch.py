"""Notices what has changed under the app: the store, and the files that people edit by hand."""

from mnemo.config.watched import stamp
from mnemo.store import Store


def snapshot(store: Store) -> object:
    """Differs once there is something new to show. The store's version misses what this very thread took over."""
    files = {store.home.settings, store.home.channels(), store.channels.file.path}
    return [stamp(file) for file in sorted(files)], store.version()


def broken_files(store: Store) -> list[str]:
    consequences = [
        (store.settings.problem, "Cautious settings stand in until it is mended."),
        (store.channels.file.problem, "Nothing new is saved until it is mended."),
    ]
    return [
        f"{problem.rstrip('.?')}{'?' if problem[-1] == '?' else '.'} {so}" for problem, so in consequences if problem
    ]
