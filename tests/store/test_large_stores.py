"""A large store is searched from packed blocks. Skipping ids makes a small one large enough to have them."""

import numpy as np
import pytest
from helpers import files_holding, import_records, sql, texts

from mnemo import Store
from mnemo.db.blocks import BLOCK_IDS
from mnemo.search.arrays import largest
from mnemo.search.sketches import Sketches, sketch

THINGS = ["a peanut allergy", "the Jenkins build", "a trip to Porto", "my golden retriever", "the tax return", "chess"]
QUERIES = ["food intolerance", "what did Tapir say about dogs in May 2025?", "holiday in Portugal", "Jenkins", "Ana"]


def answers(home):
    with Store.open(home) as store:
        found = [store.search(query) for query in QUERIES]
    return [[(ref, round(hit.similarity, 4)) for ref, hit in each.hits.items()] for each in found]


def packed(home):
    return {source for (source,) in sql(home, "SELECT source FROM block WHERE length(body)")}


@pytest.fixture
def large(with_meaning, home):
    said = [
        {"conversation": f"c{turn % 3}", "speaker": speaker, "time": "2025-05-02", "text": f"{opening} {thing}"}
        for turn, thing in enumerate(THINGS)
        for speaker, opening in (("Ana", "Tell me about"), ("Tapir", "I keep thinking of"))
    ]
    import_records(with_meaning, said + [{"text": f"Remember {thing}"} for thing in THINGS])
    with_meaning.maintain()
    sql(home, f"UPDATE sqlite_sequence SET seq = {2 * BLOCK_IDS} WHERE name = 'message' OR name LIKE '%_vector'")
    import_records(with_meaning, [{"conversation": "c0", "text": "Version 2 is out"}, {"text": "Version 3 is out"}])
    return with_meaning


def test_packing_changes_no_answer(large, home):
    before = answers(home)
    assert (packed(home), all(before)) == (set(), True)
    large.maintain()
    assert (packed(home), large.jobs.due()) == ({"message", "message_vector", "note_vector"}, [])
    assert answers(home) == before


def test_what_changes_after_packing_is_found_as_it_now_is(large, home):
    large.maintain()
    note = large.search("food intolerance").notes[0]
    large.notes.edit(note.id, "The volcano erupted")
    assert (large.search("food intolerance").notes, texts(large.search("lava").notes)) == ([], ["The volcano erupted"])
    large.eraser.erase(["conversation:1", "conversation:2", "conversation:3"])
    assert (packed(home), files_holding(home, "tapir"), large.search("dogs").messages) == (set(), [], [])


def test_encrypted_speakers_are_never_packed(large, home):
    large.maintain()
    large.vault.set_up("correct horse")
    large.channels.edit("general", encryption=True)
    large.maintain()
    assert (files_holding(home, "tapir"), large.jobs.due()) == ([], [])
    assert large.search("Tapir chess").messages[0].speaker == "Tapir"


def test_another_user_gets_nothing_from_these_blocks(large, home):
    large.maintain()
    with Store.open(home, user="bo") as other:
        other.maintain()
        assert [other.search(query).hits for query in QUERIES] == [{}] * len(QUERIES)


@pytest.mark.parametrize(("dimensions", "leaning"), [(384, 0), (384, 2), (100, 1)])
def test_a_sketch_keeps_the_closest_among_its_best(dimensions, leaning):
    chance = np.random.default_rng(1)
    vectors = (chance.normal(size=(3_000, dimensions)) + leaning * chance.normal(size=dimensions)).astype(np.float32)
    queries = vectors[:20] + 1.5 * chance.normal(size=(20, dimensions)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sketches = Sketches(sketch(np.arange(len(vectors)), vectors))
    assert all((vectors @ query).argmax() in np.argsort(sketches.cosines(query))[-60:] for query in queries)


def test_the_largest_values_are_those_that_a_sort_gives():
    chance = np.random.default_rng(2)
    for size, spread, count in chance.integers(1, [3_000, 40, 60], size=(200, 3)):
        values = chance.integers(-1, spread, size=size)
        ranked = [place for place in np.argsort(values, kind="stable") if values[place] > 0]
        assert sorted(largest(values, count)) == sorted(ranked[-count:])


def test_an_archive_is_found_whole_though_the_store_was_packed_as_it_came_in(store, home, tmp_path):
    store.settings.save(embedding_model="off")
    with Store.open(tmp_path / "first") as first:
        import_records(first, [{"conversation": "c", "text": "The zanzibar plan"}])
        sql(first.home.path, f"UPDATE sqlite_sequence SET seq = {2 * BLOCK_IDS} WHERE name = 'message'")
        import_records(first, [{"conversation": "d", "text": "Lunch"}])
        archive = first.exports.write(tmp_path / "all.zip").path
    sql(home, f"INSERT INTO block VALUES ('message', 0, {store._db._scope}, x'', x'')")  # as a job would have left it
    store.import_files(archive)
    assert texts(store.search("zanzibar").messages) == ["The zanzibar plan"]
