"""A small BERT with random weights, saved as the real encoder's files are."""

import json
import string

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS = 384, 2, 2
PIECES = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, "▁the"]


def write_checkpoint(folder):
    random = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings": (len(PIECES), WIDTH),
        "embeddings.position_embeddings": (512, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    for layer in range(LAYERS):
        own = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        own |= {"attention.output.dense": (WIDTH, WIDTH), "attention.output.LayerNorm": (WIDTH,)}
        own |= {
            "intermediate.dense": (64, WIDTH),
            "output.dense": (WIDTH, 64),
            "output.LayerNorm": (WIDTH,),
        }
        shapes |= {f"encoder.layer.{layer}.{name}": shape for name, shape in own.items()}
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 0.08, shape).astype(np.float32)
        weights[f"{name}.bias"] = random.normal(0, 0.3, shape[0]).astype(np.float32)
    save_file(weights, folder / "model.safetensors")
    config = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True},
        "post_processor": {
            "type": "RobertaProcessing",
            "cls": ["<s>", 0],
            "sep": ["</s>", 2],
            "trim_offsets": False,
            "add_prefix_space": False,
        },
        "model": {"type": "Unigram", "unk_id": 3, "vocab": [[piece, -1.0] for piece in PIECES]},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
