"""Running the app on the person's store, or on the demo's."""

from mnemo.store import Store
from mnemo.tui.app import OPEN_DEMO, MnemoApp
from mnemo.tui.desk import Reopen


def run_app(store: Store, demo: bool = False, news: str = "") -> int:
    """Returns the exit status."""
    app = MnemoApp(store, demo, background=True, news=news)
    with app.collector:
        wish = app.run()
    if wish == OPEN_DEMO:
        return run_demo() or run_app(store)
    if isinstance(wish, Reopen):
        store.close()
        with Store.open(store.home.path, agent=wish.agent, user=store.user) as reopened:
            return run_app(reopened, demo, wish.news)
    if app.failure:
        raise app.failure
    return app.return_code or 0


def run_demo() -> int:
    from mnemo.demo import demo_store

    with demo_store() as store:
        return run_app(store, demo=True)
