"""The image encoders: Gemini against a stand-in on loopback, and a real Hugging Face model with `-m live`."""

import asyncio
import base64
import io
import zlib
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

from pytest_dcb.errors import FatalError, IncompleteError, UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import compare, load_scorer
from pytest_dcb.similarity.encoders import encoders_for
from pytest_dcb.similarity.scorer import Scorer, read
from pytest_dcb.similarity.training.checks import cosines_of
from pytest_dcb.similarity.training.dataset import TrainingPage
from pytest_dcb.similarity.training.fit import train
from pytest_dcb.similarity.training.pairs import Pairs, SegmentPair
from pytest_dcb.similarity.training.screens import screen
from pytest_dcb.store import Store
from tests.llm.conftest import server  # noqa: F401
from tests.llm.stand_in import KEY, Status, busy

GEMINI = "gemini:gemini-embedding-2"


def thumbnails(request):
    """Embeds each picture as its own pixels."""
    answers = []
    for entry in request.body["requests"]:
        (part,) = entry["content"]["parts"]
        picture = Image.open(io.BytesIO(base64.b64decode(part["inlineData"]["data"]))).resize((16, 16))
        answers.append({"values": (256 - np.asarray(picture, int)).ravel().tolist()})
    return Status(200, {"embeddings": answers})


@pytest.fixture
def gemini(request):
    stand_in = request.getfixturevalue("server")
    stand_in.says(thumbnails)
    return stand_in


@pytest.fixture
def look(render, tmp_path):
    return lambda page, spec=GEMINI: asyncio.run(
        read(render(page, screenshot=True), encoders_for(spec, Store(tmp_path), Client()))
    )


def test_each_picture_is_sent_alone_in_its_entry_and_paid_for_once(gemini, look, tmp_path):
    gemini.says(busy(), thumbnails)
    _, segments, (features,), *_ = look(screen())
    sent = len(gemini.requests)
    assert features.shape == (len(segments), 768 + 2)
    assert np.linalg.norm(features[:, :768], axis=1) == pytest.approx(1, abs=1e-3)
    for request in gemini.requests:
        assert request.path.endswith("/v1beta/models/gemini-embedding-2:batchEmbedContents")
        assert request.headers["x-goog-api-key"] == KEY
        assert len(request.body["requests"]) <= 6
    assert (look(screen())[2][0] == features).all()
    assert len(gemini.requests) == sent
    assert not any(KEY.encode() in zlib.decompress(path.read_bytes()) for path in tmp_path.glob("embeddings/*"))


def test_a_refused_key_stops_the_run_and_is_not_shown(gemini, look):
    gemini.says(Status(401, {"error": {"message": f"{KEY} is not valid"}}))
    with pytest.raises(FatalError, match=r"\[hidden\] is not valid. Check GOOGLE_API_KEY"):
        look(screen())


def test_a_short_answer_is_never_scored(gemini, look):
    gemini.says(Status(200, {"embeddings": [{"values": [1, 2]}]}))
    with pytest.raises(IncompleteError, match="does not hold 6 vectors"):
        look(screen())


def test_a_missing_key_is_found_before_any_work(monkeypatch, tmp_path):
    for name in ("GOOGLE_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name)
    with pytest.raises(UsageError, match="needs a key"):
        encoders_for(GEMINI, Store(tmp_path), Client())


def test_an_unusable_address_is_found_before_any_work(monkeypatch, tmp_path):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", "127.0.0.1")
    with pytest.raises(UsageError, match="Set GOOGLE_GEMINI_BASE_URL"):
        encoders_for(GEMINI, Store(tmp_path), Client())


@pytest.fixture
def blend(gemini, look, tmp_path):
    """The pages that it was not trained on, its scorer and its calibration. Its map is `tmp_path / "map"`."""
    spec, pages = f"geometry+{GEMINI}", []
    for number in range(10):
        choices = {
            "body": ["table", "cards", "list", "form"][number % 4],
            "summary": ["figures", "chart", "none"][number % 3],
        }
        readings = [look(screen(**choices, items=3, radius=radius), spec) for radius in (8, 0)]
        pairs = Pairs([SegmentPair(n, 1, n, "theme") for n in range(len(readings[0][1]))])
        pages.append(TrainingPage(tmp_path, str(number), readings, [None, "theme"], pairs))
    encoders = encoders_for(spec, Store(tmp_path), Client())
    trained, held = train(pages, encoders, 0)
    (tmp_path / "map").write_bytes(trained.to_bytes())
    return held, Scorer(encoders, trained), trained.calibration


def test_a_blend_puts_the_second_encoder_on_the_scale_of_the_first(blend, tmp_path):
    held, scorer, (slope, offset) = blend
    first, second = (cosines_of(held, scorer, half) for half in (0, 1))
    for kind in ("nuisance", "unrelated"):
        assert slope * np.median(getattr(second, kind)) + offset == pytest.approx(
            np.median(getattr(first, kind)), abs=1e-5
        )
    assert load_scorer(str(tmp_path / "map"), Store(tmp_path), Client()).name == scorer.name
    one, same, other = map(scorer.signature_of, (*held[0].readings, held[1].readings[0]))
    assert compare(one, one).layout == 1
    assert compare(one, same).layout > 0.9 > compare(one, other).layout


def test_a_paid_encoder_spends_nothing_in_a_dry_run_and_nothing_under_a_budget(blend, gemini, project, tmp_path):
    arguments = [project.suite().model("mine"), f"--dcb-encoder={tmp_path / 'map'}"]
    sent = len(gemini.requests)
    assert "--dcb-budget cannot count" in project.run(*arguments, "--dcb-budget=5").text
    result = project.run(*arguments, "--dcb-judge=compatible:j", "--dcb-dry-run")
    result.stdout.fnmatch_lines(["judge*up to 2 to request*", "The encoder's requests are not counted here."])
    assert len(gemini.requests) == sent
    assert project.run(*arguments).json["complete"]
    assert len(gemini.requests) > sent


@pytest.mark.skipif(find_spec("torch") is not None, reason="torch is installed")
def test_a_hugging_face_model_names_the_extra_that_it_needs(tmp_path):
    with pytest.raises(UsageError, match=r"pip install 'pytest-dcb\[vision\]'"):
        encoders_for("hf:facebook/dinov2-small", Store(tmp_path), Client())


@pytest.mark.live
def test_dinov2_finds_a_table_more_like_a_longer_one_than_like_cards(look):
    pages = (screen(), screen(items=7), screen(body="cards", nav="top"))
    table, longer, cards = (look(page, "hf:facebook/dinov2-small")[2][0][0, :384] for page in pages)
    assert table @ longer > table @ cards + 0.05


@pytest.mark.live
def test_a_clip_model_is_asked_for_its_image_half(look, tmp_path):
    """UIClip is a CLIP. This one is tiny, with random weights."""
    from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel

    tiny = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    CLIPModel(CLIPConfig(text_config=tiny, vision_config=tiny, projection_dim=24)).save_pretrained(tmp_path / "clip")
    CLIPImageProcessor().save_pretrained(tmp_path / "clip")
    _, segments, (features,), *_ = look(screen(), f"hf:{tmp_path / 'clip'}")
    assert features.shape == (len(segments), 24 + 2)
