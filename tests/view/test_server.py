"""What msd-view answers, and what it refuses."""

import math
import re
import select
import time

import pytest
from served import EXAMPLES, ask, send, serving

MODEL = "param m = 1 kg, b = 2 N*s/m, k = 0.026 N/mm; input f; m*x'' + b*x' + k*x = f"
ENDLESS = {"text": "x'' + 1e6*sin(x) = 0; init x = 2", "until": 3000}


@pytest.fixture
def address(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/model.msd").write_text(MODEL)
    with serving(tmp_path / "own/model.msd") as served:
        yield served


def test_the_numbers_are_those_of_the_closed_form(address):
    answer = ask(
        address,
        "numbers",
        {"text": MODEL, "set": {"k": "0.017 [N/mm]"}, "drive": "1", "until": 4, "omega": 3},
    )
    assert answer["parameters"][2] == {
        "name": "k",
        "value": 0.026,
        "unit": "N/mm",
        "derived": False,
    }
    for t, x in answer["motion"]:
        assert x == pytest.approx(
            (1 - math.exp(-t) * (math.cos(4 * t) + math.sin(4 * t) / 4)) / 17, abs=1e-11
        )
    assert answer["motion"][-1][0] == 4
    assert answer["dot"] == pytest.approx([3, -20, -math.degrees(math.atan2(6, 8))])
    assert answer["metrics"]["overshoot"] == pytest.approx(100 * math.exp(-math.pi / 4))
    assert "<mfrac>" in answer["transfer"]


def test_every_example_in_the_gallery_is_answered(address):
    examples = ask(address, "examples")
    assert len(examples) == len(
        [
            path
            for path in EXAMPLES.glob("*.msd")
            if not re.search("(?m)^[^#\n]*@", path.read_text())
        ]
    )
    for example in examples:
        assert ask(address, "picture", {"text": example["text"], "still": True})["svg"].startswith(
            "<svg"
        )


def test_only_its_own_page_is_let_in(address):
    host = address.split("/")[2]
    assert host.startswith("127.0.0.1:")
    assert send(address, "", Origin=f"http://{host}").getresponse().status == 200
    for connection in (
        send(address, "", Host="example.test"),
        send(address, "model", Origin="http://example.test"),
        send(address, "numbers", {}, Origin="null"),
        send(f"http://{host}/", ""),
        send(f"http://{host}/{'0' * 32}/", "model"),
    ):
        assert connection.getresponse().status == 403
    assert send(address, "../model.msd").getresponse().status == 404
    with serving() as other:
        assert other.split("/")[3] != address.split("/")[3]


def test_text_opens_files_only_in_the_models_folder(address, tmp_path):
    for name in ("own/inside.csv", "own/.hidden.csv", "outside.csv", "own-too.csv"):
        (tmp_path / name).write_text("0,0\n1,7\n")
    (tmp_path / "own/link.csv").symlink_to(tmp_path / "outside.csv")
    for name in (
        "inside.csv",
        "../outside.csv",
        "../own-too.csv",
        tmp_path / "outside.csv",
        "link.csv",
        ".hidden.csv",
    ):
        answer = ask(
            address,
            "numbers",
            {"text": f'input u; output y = table(@"{name}", u)', "drive": "1", "until": 1},
        )
        if name == "inside.csv":
            assert answer.get("motion", [answer])[-1] == [1, 7]
        else:
            assert "No such file" in answer["error"]["message"]
    answer = ask(
        address, "numbers", {"text": MODEL, "drive": f'table(@"{tmp_path}/outside.csv", t)'}
    )
    assert "No such file" in answer["error"]["message"]


def test_a_newer_question_cancels_a_heavy_one(address):
    heavy = send(address, "numbers", ENDLESS)
    time.sleep(0.3)
    assert ask(address, "model")["text"] == MODEL
    assert ask(address, "numbers", {"text": MODEL})["poles"]["system"]["verdict"] == "stable"
    assert heavy.getresponse().status == 409


def test_a_question_from_another_tab_cancels_nothing(address):
    heavy = send(address, "numbers", {**ENDLESS, "page": 0.25})
    time.sleep(0.3)
    assert "poles" in ask(address, "numbers", {"text": MODEL, "page": 0.5})
    assert not select.select([heavy.sock], [], [], 0)[0]
    assert "poles" in ask(address, "numbers", {"text": MODEL, "page": 0.25})
    assert heavy.getresponse().status == 409


def test_bad_questions_leave_it_running(address):
    assert send(address, "numbers", "[").getresponse().status == 400
    assert (
        send(address, "numbers", "", **{"Content-Length": str(2 << 20)}).getresponse().status == 413
    )
    send(address, "picture", ENDLESS).close()
    assert ask(address, "numbers", {"text": "mass 1 at\n"})["error"]["line"] == 1
    assert "svg" in ask(address, "picture", {"text": MODEL, "set": 3, "until": "soon"})
