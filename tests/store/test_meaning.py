import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from helpers import import_records, run, run_json, sql, texts

from mnemo import Store


def vectors(store):
    return [sql(store.home.path, f"SELECT count(*) FROM {kind}_vector")[0][0] for kind in ("note", "message")]


def test_a_note_is_found_by_meaning_as_soon_as_it_is_saved(with_meaning):
    with_meaning.remember("I am allergic to peanuts")
    with_meaning.remember("The build runs on Jenkins")
    assert texts(with_meaning.search("food intolerance").notes) == ["I am allergic to peanuts"]
    assert with_meaning.search("volcano eruptions").notes == []


def test_an_edited_note_is_no_longer_found_by_its_old_meaning(with_meaning):
    note = with_meaning.remember("I am allergic to peanuts")
    assert with_meaning.search("food intolerance").notes
    with_meaning.notes.edit(note.id, "The build runs on Jenkins")
    assert with_meaning.search("food intolerance").notes == []


def test_a_long_message_is_searched_to_its_end_and_erased_with_its_vectors(with_meaning):
    long = "The compiler emits a warning here. " * 200 + "My dog is a golden retriever who loves to fetch balls. " * 8
    import_records(with_meaning, [{"conversation": "c", "text": long}, {"conversation": "d", "text": "Lunch at noon"}])
    assert with_meaning.maintain().embedded == 2
    assert with_meaning.search("pet puppy").messages[0].text == long.strip()
    with_meaning.eraser.erase("message:1")
    assert vectors(with_meaning) == [0, 1]


def test_embedding_resumes_where_it_stopped(with_meaning, monkeypatch):
    monkeypatch.setattr("mnemo.search.meaning.BATCH_TEXTS", 4)
    import_records(with_meaning, [{"text": f"Fact {number}"} for number in range(10)])
    assert with_meaning.maintain(cancelled=lambda: vectors(with_meaning)[0] > 0).embedded == 4
    assert (with_meaning.maintain().embedded, vectors(with_meaning), with_meaning.jobs.due()) == (6, [10, 0], [])


def test_vectors_of_another_model_are_never_used_and_are_replaced(with_meaning, home):
    with_meaning.remember("I am allergic to peanuts")
    with_meaning.maintain()
    sql(home, "UPDATE fact SET value = 'another' WHERE name = 'embedding_model'")
    sql(home, "UPDATE note_vector SET vector = x'0102030405060708'")
    with Store.open(home) as store:
        assert (store.search("food intolerance").notes, len(store.search("peanuts").notes)) == ([], 1)
        assert store.maintain().embedded == 1
        assert len(store.search("food intolerance").notes) == 1


def test_a_broken_model_leaves_words_working_and_shows_in_doctor(store, model_folder, tmp_path):
    shutil.copy(model_folder / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_text("not a model")
    store.settings.save(embedding_model=str(tmp_path))
    note = store.remember("We deploy on Fridays")
    assert "cannot load the model" in store.maintain().failures[0]
    assert (store.search("deploy").notes, store.meaning.status().on) == ([note], False)
    assert "cannot load the model" in run_json("doctor")["problems"][0]
    assert (store.jobs.due(), "embed" in store.jobs.due(background=False)) == ([], True)


def test_offline_the_status_says_that_meaning_is_off(store):
    store.remember("We deploy on Fridays")
    maintained, searched = run("maintain"), run("search", "deploy")
    assert (maintained.returncode, "cannot download" in maintained.stderr) == (0, True)
    assert ("Fridays" in searched.stdout, "meaning is off" in searched.stderr) == (True, True)


def test_the_model_is_downloaded_once_into_the_standard_cache(store, model_folder, tmp_path):
    fetched = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            file = model_folder / self.path.partition("/resolve/")[2].partition("/")[2]
            data = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if data else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            fetched.append(self.path.rpartition("/")[2])
            self.wfile.write(self.do_HEAD())

    store.remember("I am allergic to peanuts")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0", "NO_PROXY": "*"}
        env |= {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_CACHE": str(tmp_path / "hf/hub")}
        assert (run_json("search", "food", env=env)["notes"], fetched) == ([], [])
        assert [run_json("maintain", env=env)["embedded"] for _ in range(2)] == [1, 0]
        hub.shutdown()
    assert fetched == ["tokenizer.json", "model_quantized.onnx"]
    assert len(run_json("search", "food intolerance", env=env)["notes"]) == 1
