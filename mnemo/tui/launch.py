"""Running the app on the person's store, or on the demo's."""

import gc

from mnemo.store import Store
from mnemo.tui.app import OPEN_DEMO, MnemoApp


def run_app(store: Store, demo: bool = False) -> int:
    """Returns the exit status."""
    app = MnemoApp(store, demo, background=True)
    gc.freeze()  # a full collection would walk all of the imported code, and stall a key press
    if app.run() == OPEN_DEMO:
        return run_demo() or run_app(store)
    if app.failure:
        raise app.failure
    return app.return_code or 0


def run_demo() -> int:
    from mnemo.demo import demo_store

    with demo_store() as store:
        return run_app(store, demo=True)
