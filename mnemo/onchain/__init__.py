"""Joins the store to the optional Algorand package. Only `Store.onchain` loads it."""

from importlib.util import find_spec

from mnemo.core.errors import MnemoError

if find_spec("algosdk") is None:
    raise MnemoError('Algorand needs an extra: in mnemo\'s source folder, run pip install ".[algorand]"')
