"""Turns a BERT checkpoint into what `Encoder` loads, with no torch."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from corpora.language.encoder import LINK_LAYERS, SENSE_LAYERS

CHECKPOINT_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_PARTS = ("weight", "bias")


def convert(
    checkpoint: Path, folder: Path, depths: Iterable[int] = (LINK_LAYERS, SENSE_LAYERS)
) -> str:
    """Write an int8 model of each depth, the embeddings and the tokenizer. Returns a digest."""
    config = json.loads((checkpoint / "config.json").read_text("utf-8"))
    weights = load_file(checkpoint / "model.safetensors")
    table = weights["embeddings.word_embeddings.weight"].astype(np.float16)
    np.save(folder / "embeddings.npy", table)
    Tokenizer.from_file(str(checkpoint / "tokenizer.json")).save(str(folder / "tokenizer.json"))
    for depth in depths:
        _save(config, weights, depth, folder / str(depth))
    return hashlib.sha256(table.data).hexdigest()[:8]


def _save(config: dict[str, Any], weights: dict[str, Any], depth: int, folder: Path) -> None:
    embeddings = weights["embeddings.word_embeddings.weight"].copy()  # quantising changes it

    def fill(spec: specs.LayerSpec, *names: str) -> None:
        """Several names are fused into one layer."""
        is_norm = isinstance(spec, common_spec.LayerNormSpec)
        for ours, theirs in zip(("gamma", "beta") if is_norm else _PARTS, _PARTS, strict=True):
            setattr(spec, ours, np.concatenate([weights[f"{name}.{theirs}"] for name in names]))

    encoder = transformer_spec.TransformerEncoderSpec(
        min(depth, config["num_hidden_layers"]),
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = embeddings
    # Every token has type 0, so that row can be added to the positions once and for all.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    fill(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        own, attention = f"encoder.layer.{number}", layer.self_attention
        fill(attention.linear[0], *(f"{own}.attention.self.{n}" for n in ("query", "key", "value")))
        fill(attention.linear[1], f"{own}.attention.output.dense")
        fill(attention.layer_norm, f"{own}.attention.output.LayerNorm")
        fill(layer.ffn.linear_0, f"{own}.intermediate.dense")
        fill(layer.ffn.linear_1, f"{own}.output.dense")
        fill(layer.ffn.layer_norm, f"{own}.output.LayerNorm")
    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    # Carmel passes numbers, never tokens, but the format wants a name for each.
    model.register_vocabulary(["<unk>", *map(str, range(1, len(embeddings)))])
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    folder.mkdir()
    model.save(str(folder))
