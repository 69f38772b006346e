import hashlib
import shutil
from http.server import BaseHTTPRequestHandler

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from corpora.alignment import encoder
from corpora.alignment.engine import vectors
from corpora.alignment.models import Alignment
from corpora.jobs.models import Job
from corpora.language.errors import InputError, ResourceMissing
from corpora.projects.models import User
from corpora.texts.models import Output
from tests.support import run_jobs, serving_on_loopback
from tests.tiny_encoder import HEADS, LAYERS, PIECES


@pytest.fixture
def model(home, checkpoint):
    encoder.install(checkpoint)
    return encoder.load()


def bert(weights, ids):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": range(len(ids)), "token_type": 0}
    x = norm(
        sum(weights[f"embeddings.{k}_embeddings.weight"][at] for k, at in rows.items()),
        "embeddings",
    )
    for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        q, k, v = (
            np.split(linear(x, f"{name}.attention.self.{p}"), HEADS, 1)
            for p in ("query", "key", "value")
        )
        heads = [
            softmax(q[h] @ k[h].T / np.sqrt(q[h].shape[1]), axis=1) @ v[h] for h in range(HEADS)
        ]
        x = norm(
            x + linear(np.hstack(heads), f"{name}.attention.output.dense"),
            f"{name}.attention.output",
        )
        inner = linear(x, f"{name}.intermediate.dense")
        x = norm(
            x + linear(inner * (1 + erf(inner / 2**0.5)) / 2, f"{name}.output.dense"),
            f"{name}.output",
        )
    return x


def test_the_converted_model_is_the_checkpoints_bert(model, checkpoint):
    ids = [PIECES.index(piece) for piece in ("<s>", "▁the", "▁", "o", "x", "</s>")]
    states = bert(load_file(checkpoint / "model.safetensors"), ids)
    expected = np.array([states[1], states[2:5].sum(axis=0)])
    found = model.encode([["a", "longer", "sentence"], [], ["the", "ox"]])[3:]
    assert ((found * expected).sum(axis=1) / np.linalg.norm(expected, axis=1) > 0.99).all()


def test_a_sentence_longer_than_the_model_is_read_in_windows(model):
    found = model.encode([["word"] * 400 + ["x" * 900, "\u200f"]])
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), np.ones(402), rtol=1e-4)


def test_vectors_cross_batches_and_come_from_the_cache(model, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "SENTENCES_PER_BATCH", 2)
    text = [["a", "b"], ["c"], [], [], ["d"], ["e", "f"], ["g"]]
    first = vectors.TextVectors(model, text, tmp_path / "cache")(1, 7)
    np.testing.assert_allclose(first, model.encode(text)[1:], atol=0.01)
    monkeypatch.setattr(type(model), "encode", None)
    np.testing.assert_array_equal(vectors.TextVectors(model, text, tmp_path / "cache")(1, 7), first)


def test_wrong_files_are_named_and_spoil_nothing(model, checkpoint, tmp_path):
    with pytest.raises(InputError, match=r"lacks .* config\.json"):
        encoder.install(tmp_path)
    before = encoder.installed_name()
    for name in ("model.safetensors", "tokenizer.json"):
        copy = shutil.copytree(checkpoint, tmp_path / name)
        (copy / name).write_bytes((copy / name).read_bytes()[:-99])
        with pytest.raises(InputError, match="damaged"):
            encoder.install(copy)
    assert encoder.installed_name() == before


def hub(checkpoint, cut=None):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = (checkpoint / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", len(content))
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD()[:cut])

    return Hub


def test_the_button_installs_it_and_best_becomes_the_default(
    corpus, owner, client, settings, checkpoint, api
):
    def models():
        links = Output.objects.filter(layer="links").values_list("model", flat=True)
        return {name.rpartition("/")[0] for name in (Alignment.objects.get().model, *links)}

    button = f"/projects/{corpus.project_id}/encoder/"
    client.force_login(owner)
    assert client.post(button).status_code == 403
    User.objects.update(is_superuser=True)
    client.post(button)
    run_jobs()
    assert "carmel install encoder --from" in Job.objects.get(state="waiting").message
    assert models() == {"beads/fast", "links/fast"}

    with serving_on_loopback(hub(checkpoint)) as address:
        settings.MODEL_HUB_URL, settings.CARMEL_OFFLINE = address, False
        client.post(button)
        run_jobs()
    assert models() == {"beads/best", "links/best"}

    choice = {"version": 1, "profile": "fast", "links_by_clues": True}
    assert api.patch(f"/api/v1/projects/{corpus.project_id}/methods/", choice).json()[
        "encoder_is_installed"
    ]
    run_jobs()
    assert models() == {"beads/fast", "links/clues"}
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


def test_a_download_cut_short_installs_nothing(home, checkpoint, settings, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's own attempts
    with serving_on_loopback(hub(checkpoint, cut=-9)) as address:
        settings.MODEL_HUB_URL, settings.CARMEL_OFFLINE = address, False
        with pytest.raises(ResourceMissing, match="could not be downloaded"):
            encoder.install()
    assert not encoder.is_installed()
