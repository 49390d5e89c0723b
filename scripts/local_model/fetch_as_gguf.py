"""Download a SmolLM2 model and write it as an 8-bit GGUF file, which conda-forge's llama.cpp cannot do.

    python fetch_as_gguf.py REPOSITORY DOWNLOAD_FOLDER TARGET

It needs gguf and huggingface_hub, which try_local_model.py installs in an environment of their own.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from huggingface_hub import snapshot_download

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def describe_network(writer, config):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer, folder):
    tokenizer = read_json(folder / "tokenizer.json")
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def as_floats(tensor):
    """NumPy has no bfloat16, which is the upper half of a float32."""
    assert tensor.dtype == "BF16", tensor.dtype
    return (
        (tensor.mmap_bytes().view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
    )


def pair_up(weights, head_size):
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    rows = np.arange(len(weights)).reshape(-1, 2, head_size // 2)
    return weights[rows.transpose(0, 2, 1).ravel()]


def add_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with SafetensorsLocal(folder / "model.safetensors") as tensors:
        for their_name, tensor in tensors.items():
            name, weights = names.get_name(their_name, try_suffixes=[".weight"]), as_floats(tensor)
            if name.endswith(("attn_q.weight", "attn_k.weight")):
                weights = pair_up(weights, config["hidden_size"] // config["num_attention_heads"])
            if weights.ndim == 1:
                writer.add_tensor(name, weights)
            else:
                writer.add_tensor(name, gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)


def main(repository, downloads, target):
    folder = Path(
        snapshot_download(repository, cache_dir=downloads, allow_patterns=["*.json", "*.safetensors"])
    )
    config = read_json(folder / "config.json")
    unfinished = Path(f"{target}.part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
