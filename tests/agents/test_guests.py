"""The ways round the guest filter that the table of actors does not try."""

import unicodedata

import pytest
from helpers import texts

from mnemo.core.errors import MnemoError


@pytest.fixture
def guest(store):
    store.settings.save(guest_filter=["Phoenix", " café "])
    return store.assistant(guest="gina")


def test_an_accent_is_filtered_however_it_is_stored(store, guest):
    for text in ("The CAFÉ opens at nine", unicodedata.normalize("NFD", "The café opens at ten"), "The shop opens"):
        store.remember(text, channel="work")
    assert texts(guest.query_source("opens").notes) == ["The shop opens"]


def test_a_channels_name_or_style_does_not_give_the_word_away(store, guest):
    store.remember("The launch is in May", channel="phoenix", pin=True)
    store.channels.edit("general", style="Never mention Phoenix")
    assert "Phoenix" in store.assistant().recall("when is the launch?").context
    assert guest.recall("when is the launch?").context == ""
    assert guest.query_source(table="notes").notes == []


def test_broken_settings_shut_guests_out(store, home, guest):
    (home / "config.toml").write_text('guest_filter = ["phoenix"')
    with pytest.raises(MnemoError, match="settings are broken"):
        guest.recall("phoenix")


def test_an_active_private_channel_opens_to_the_users_agent_but_not_to_guests(store, guest):
    store.channels.create("diary", privacy="private")
    store.remember("The launch worries me", channel="diary")
    store.channels.use("diary")
    assert texts(store.assistant().query_source("launch", channel="diary").notes) == ["The launch worries me"]
    assert guest.query_source("launch").notes == []
