"""What is past a stated limit is refused with one line, under a cap on memory and on processor time."""

import sys

import pytest
from helpers import run
from transcripts import zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are set through Linux's resource limits")


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize(
    ("name", "command", "cause"),
    [
        ("home/channels.yaml", "remember a", "larger than"),
        ("home/config.toml", "soul traits add a", "larger than"),
        ("home/SOUL.md", "soul traits list", "larger than"),
        ("home/USER.md", "profile show", "larger than"),
        ("huge.jsonl", "import huge.jsonl", "huge.jsonl"),
    ],
)
def test_a_file_of_four_gigabytes(store, tmp_path, name, command, cause):
    with (tmp_path / name).open("wb") as file:
        file.write(b'{"text": "')
        file.truncate(4 * 2**30)  # sparse, so it takes no room
    result = run(*command.split(), preexec_fn=capped)
    assert (result.returncode, cause in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    (tmp_path / name).unlink()


@pytest.mark.parametrize("command", ["remember -", "import --paste"])
def test_too_much_on_stdin(store, command):
    result = run(*command.split(), stdin="word " * 1_000_000, preexec_fn=capped)
    assert (result.returncode, "at most 20,000" in result.stderr, store.is_empty()) == (1, True, True)


def test_deep_nesting(store, tmp_path):
    (tmp_path / "deep.zip").write_bytes(zipped({"conversations.json": '[{"mapping": ' + "[" * 1_000_000}))
    result = run("import", "deep.zip", preexec_fn=capped)
    assert (len(result.stderr.splitlines()), "Traceback" in result.stderr, store.is_empty()) == (1, False, True)
