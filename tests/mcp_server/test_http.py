from urllib.parse import urlsplit

import anyio
import httpx2
import pytest
from helpers import files_holding, run, run_json, texts
from talking import ask, over_http, refusal, serving

from mnemo import Store
from mnemo.core.errors import MnemoError
from mnemo.mcp.http import REQUEST_BYTES, Address

PASSPHRASE = "correct horse battery"
RATE = 60


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    home = tmp_path_factory.mktemp("team") / "home"
    with Store.open(home) as store:
        store.settings.save(embedding_model="off", guest_filter=["salary"])
    with serving(home, f"--rate={RATE}", "--allow-host=memory.example", env={"MNEMO_PASSPHRASE": PASSPHRASE}) as url:
        yield home, url


@pytest.fixture
def join(team):
    """Gives a user's store, and a secret of theirs."""
    stores = []

    def as_user(user, **details):
        stores.append(store := Store.open(team[0], user=user))
        return store, store.tokens.create(**details)[1]

    yield as_user
    for store in stores:
        store.close()


@pytest.fixture
def post(team):
    """One bare request to the test's own server."""

    def send(secret, headers=None, tool="recall", **arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        usual = {"Accept": "application/json, text/event-stream", "Authorization": f"Bearer {secret}".strip()}
        return http.post(team[1], json=body, headers=usual | (headers or {}))

    with httpx2.Client(trust_env=False, verify=False, timeout=60) as http:
        yield send


@pytest.mark.anyio
async def test_users_at_the_same_time_each_get_their_own(team, join):
    async def work(user, mode):
        store, secret = join(user)
        async with over_http(team[1], secret, mode=mode) as client:
            for number in range(5):
                await ask(client, "remember", note=f"Locker {number} is {user}'s", key=f"locker-{number}")
            recalled = await ask(client, "recall", prefix="locker")
        assert recalled.count("Locker") == recalled.count(f"is {user}'s") == len(store.list()) == 5

    async with anyio.create_task_group() as group:
        for number in range(6):
            group.start_soon(work, f"user{number}", ["auto", "legacy"][number % 2])


def test_a_token_is_needed_and_fails_as_soon_as_it_is_revoked(team, join, post):
    store, secret = join("ana")
    assert urlsplit(team[1]).hostname == "127.0.0.1"
    assert [post(each).status_code for each in ("", secret[:-1], secret)] == [401, 401, 200]
    assert post(secret, {"Authorization": f"Basic {secret}"}).headers["www-authenticate"] == "Bearer"
    store.tokens.revoke(store.tokens.find(secret).id)
    assert post(secret).status_code == 401


def test_there_is_no_session_to_carry_to_another_token(join, post):
    (cy, cys), (_, dis) = join("cy"), join("di")
    cy.remember("The safe is behind the clock", pin=True)
    answer = post(cys, {"Mcp-Session-Id": "one"})
    assert "clock" in answer.text and "mcp-session-id" not in answer.headers
    assert "0 notes" in post(dis, {"Mcp-Session-Id": "one", "Mnemo-User": "cy"}).text


def test_other_origins_and_hosts_and_large_bodies_are_refused(team, join, post):
    store, secret = join("ed")
    statuses = {
        ("Origin", "https://other.example"): 403,
        ("Origin", "null"): 403,
        ("Origin", "http://localhost:1"): 403,
        ("Origin", team[1].removesuffix("/mcp")): 200,
        ("Host", "other.example"): 421,
        ("Host", "memory.example"): 200,
    }
    assert {header: post(secret, dict([header])).status_code for header in statuses} == statuses
    assert post(secret, tool="remember", note="x" * REQUEST_BYTES).status_code == 413
    assert store.is_empty()


def test_one_tokens_rate_does_not_slow_another(join, post):
    busy, quiet = join("fay")[1], join("fay")[1]
    answers = (post(busy, tool="forget", id=0) for _ in range(RATE * 10))
    count, refused = next((count, each) for count, each in enumerate(answers) if each.status_code != 200)
    assert (count >= RATE, refused.status_code, refused.headers["retry-after"]) == (True, 429, "1")
    assert post(quiet).status_code == 200


def test_headers_only_take_away(join, post):
    (store, secret), (_, guests) = join("gus"), join("gus", guest="Gina")
    store.remember("The salary list is in the safe", channel="work", pin=True)
    store.remember("The office opens at nine", channel="work", pin=True)
    assert "salary" in post(secret, {"Mnemo-Incognito": "false"}).text
    for answer in (post(guests), post(secret, {"Mnemo-Guest": "J%C3%BC"}), post(secret, {"Mnemo-Group": "club"})):
        assert "nine" in answer.text and "salary" not in answer.text and "2 notes" not in answer.text
    assert "off for incognito" in post(secret, {"Mnemo-Incognito": "1"}).text
    assert "off for API" in post(guests, {"Mnemo-Api": ""}).text
    assert "cannot be blank" in post(secret, {"Mnemo-Guest": ""}).text
    assert post(secret, {"Mnemo-Guest": "%FF"}).status_code == 400
    assert [post(guests, {header: "hal"}).status_code for header in ("Mnemo-Guest", "Mnemo-Group")] == [403, 403]


@pytest.mark.anyio
async def test_the_passphrase_opens_only_the_channels_of_whoever_started_the_server(team, join):
    secrets = {}
    for user in ("owner", "ivy"):  # who happen to have the same one
        store, secrets[user] = join(user)
        store.vault.set_up(PASSPHRASE)
        store.channels.create("vault", encrypted=True)
        store.remember("The code is in the piano", channel="vault", key="code")
    async with over_http(team[1], secrets["owner"]) as owner, over_http(team[1], secrets["ivy"]) as ivy:
        assert "piano" in await ask(owner, "recall", key="code")
        assert "piano" not in await ask(ivy, "recall", key="code")
        assert "locked" in await refusal(ivy, "remember", note="More", channel="vault")
        await ask(ivy, "remember", note="Standup is at ten")
    assert "Standup is at ten" in texts(store.list())


def test_a_port_in_use_and_a_name_that_is_not_bare_are_refused_in_one_line(team):
    with pytest.raises(MnemoError, match="cannot listen on"):
        Address("127.0.0.1", urlsplit(team[1]).port).listen()
    with pytest.raises(MnemoError, match="bare name"):
        Address("127.0.0.1", 0, ["*"])


def test_the_token_commands(home):
    made = run_json("--user", "Ana", "--agent", "coder", "tokens", "create", "--guest", "Gina")
    assert (made["agent"], made["user"], made["guest"]) == ("coder", "ana", "gina")
    assert files_holding(home, made.pop("token")) == []
    assert run_json("tokens", "list", "--all") == [made]
    run_json("--user", "bob", "tokens", "create")
    assert run("--user", "bob", "tokens", "revoke", made["id"]).stderr == "mnemo: no token has the id 1\n"
    assert run("--user", "ana", "tokens", "revoke", made["id"]).stdout == "Revoked token 1\n"
