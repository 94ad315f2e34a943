"""Turns a folder of published safetensors into an int8 CTranslate2 model, in place and with numpy alone."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from ctranslate2 import specs
from safetensors import safe_open
from tokenizers import Tokenizer


class Weights:
    """Copies named tensors into CTranslate2's layer specs."""

    def __init__(self, folder: Path) -> None:
        self._file: Any = safe_open(folder / "model.safetensors", framework="numpy")

    def __getitem__(self, name: str) -> Any:
        return self._file.get_tensor(name)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several names are fused into one layer. Whisper's key projections have no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        stored = self._file.keys()
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                self[f"{name}.bias"] if f"{name}.bias" in stored else np.zeros(len(weight), weight.dtype)
                for name, weight in zip(names, weights, strict=True)
            ]
        )


def bert(folder: Path) -> Any:
    config, weights = json.loads((folder / "config.json").read_bytes()), Weights(folder)
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    weights.norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{index}", layer.self_attention
        weights.linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        weights.linear(attention.linear[1], f"{name}.attention.output.dense")
        weights.norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
        weights.linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        weights.linear(layer.ffn.linear_1, f"{name}.output.dense")
        weights.norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")

    # The model orders its special tokens differently from the SentencePiece file, and adds <pad>.
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(pieces.id_to_piece(i) for i in range(3, pieces.get_piece_size()))]
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(tokens + [f"<unused{i}>" for i in range(len(tokens), config["vocab_size"])])
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def whisper(folder: Path) -> Any:
    config, weights = json.loads((folder / "config.json").read_bytes()), Weights(folder)
    spec = specs.WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights.linear(spec.encoder.conv1, "model.encoder.conv1")
    weights.linear(spec.encoder.conv2, "model.encoder.conv2")
    _whisper_stack(weights, spec.encoder, "model.encoder")
    _whisper_stack(weights, spec.decoder, "model.decoder")
    # Read twice, because quantising scales an array in place.
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    generation = json.loads((folder / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(i) for i in range(config["vocab_size"])])
    return spec


def _whisper_stack(weights: Weights, stack: Any, prefix: str) -> None:
    stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    weights.norm(stack.layer_norm, f"{prefix}.layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"{prefix}.layers.{index}"
        weights.linear(layer.self_attention.linear[0], *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        weights.linear(layer.self_attention.linear[1], f"{name}.self_attn.out_proj")
        weights.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        if hasattr(layer, "attention"):
            weights.linear(layer.attention.linear[0], f"{name}.encoder_attn.q_proj")
            weights.linear(layer.attention.linear[1], f"{name}.encoder_attn.k_proj", f"{name}.encoder_attn.v_proj")
            weights.linear(layer.attention.linear[2], f"{name}.encoder_attn.out_proj")
            weights.norm(layer.attention.layer_norm, f"{name}.encoder_attn_layer_norm")
        weights.linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.linear(layer.ffn.linear_1, f"{name}.fc2")
        weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def main(conversion: str, path: str) -> None:
    folder = Path(path)
    spec = {"bert": bert, "whisper": whisper}[conversion](folder)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(path)
    (folder / "model.safetensors").unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
