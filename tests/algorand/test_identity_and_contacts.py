import base64
import json

import pytest
from algosdk import account, mnemonic

from mnemo import MnemoError, NotFoundError
from mnemo.algorand import Contacts, create_identity, import_identity, load_identity
from mnemo.algorand.encoding import to_base64
from mnemo.algorand.envelope import public_key

SIGNING_KEY, ADDRESS = account.generate_account()
OTHER_ADDRESS = account.generate_account()[1]
KEY = b"\xfb" * 32
MERLIN = {
    "address": ADDRESS,
    "mnemonic": mnemonic.from_private_key(SIGNING_KEY),
    "publicKey": to_base64(public_key(KEY)),
    "privateKey": to_base64(KEY),
}


def test_an_identity_is_for_its_owner_only_and_is_never_replaced(home):
    with pytest.raises(NotFoundError, match="no Algorand identity"):
        load_identity(home)
    identity = create_identity(home)
    assert home.stat().st_mode & 0o777 == 0o700
    assert (home / "identity.json").stat().st_mode & 0o777 == 0o600
    assert identity.signing_key not in repr(identity)
    with pytest.raises(MnemoError, match="already holds"):
        create_identity(home)
    assert load_identity(home) == identity


def test_merlins_identity_keeps_its_own_encryption_key(home, tmp_path):
    source = tmp_path / "memory-identity.json"
    source.write_text(json.dumps(MERLIN, indent=2), encoding="utf-8-sig", newline="\r\n")
    assert import_identity(home, source) == import_identity(home, source) == load_identity(home)
    assert (load_identity(home).address, load_identity(home).private_key) == (ADDRESS, KEY)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ([], "damaged"),
        ({**MERLIN, "privateKey": None}, 'no "privateKey"'),
        ({**MERLIN, "privateKey": "abc"}, "32 bytes"),
        ({**MERLIN, "publicKey": to_base64(KEY)}, "does not belong to privateKey"),
        ({**MERLIN, "address": OTHER_ADDRESS}, "does not belong to the mnemonic"),
        ({**MERLIN, "mnemonic": "two words"}, "25 words"),
        ({**MERLIN, "mnemonic": "zzzzz " * 25}, "25 words"),
    ],
)
def test_a_bad_identity_file_is_refused(home, tmp_path, contents, cause):
    (tmp_path / "bad.json").write_text(json.dumps(contents))
    with pytest.raises(MnemoError, match=cause):
        import_identity(home, tmp_path / "bad.json")
    assert not (home / "identity.json").exists()


def test_contacts_are_added_found_and_removed(home):
    contacts = Contacts(home)
    zoe = contacts.add(" Zoë ", ADDRESS.lower(), KEY.hex(), base64.urlsafe_b64encode(KEY).decode().rstrip("="))
    bob = contacts.add("bob", OTHER_ADDRESS)
    assert (zoe.name, zoe.address, zoe.public_key, zoe.psk) == ("Zoë", ADDRESS, KEY, KEY)
    assert Contacts(home).list() == [bob, zoe]
    assert (home / "contacts.json").stat().st_mode & 0o777 == 0o600
    assert contacts.get(ADDRESS) == contacts.remove("ZOË") == zoe
    assert contacts.list() == [bob]
    with pytest.raises(NotFoundError, match="did you mean bob"):
        contacts.remove("bobb")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("BOB", OTHER_ADDRESS), "already has"),
        (("carol", ADDRESS), "already has"),
        (("carol", OTHER_ADDRESS[:-1]), "not an Algorand address"),
        (("\x1b[2J", OTHER_ADDRESS), "printable"),
        (("carol", OTHER_ADDRESS, None, ""), "pre-shared key .* 32 bytes"),
    ],
    ids=range(5),
)
def test_a_bad_contact_is_refused(home, arguments, cause):
    bob = Contacts(home).add("bob", ADDRESS)
    with pytest.raises(MnemoError, match=cause):
        Contacts(home).add(*arguments)
    assert Contacts(home).list() == [bob]


def test_a_damaged_contacts_file_is_not_written_over(home):
    home.mkdir()
    (home / "contacts.json").write_text('{"bob": 3}')
    with pytest.raises(MnemoError, match=r"contacts\.json is damaged"):
        Contacts(home).add("carol", ADDRESS)
    assert (home / "contacts.json").read_text() == '{"bob": 3}'
