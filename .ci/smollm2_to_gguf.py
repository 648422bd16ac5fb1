"""Downloads a SmolLM2 chat model from the Hugging Face hub and writes it as a GGUF file.

llama.cpp's own converter needs PyTorch; this one needs only `gguf`, `numpy` and `huggingface_hub`.

    python smollm2_to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct model.gguf
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Json = dict[str, Any]
Weights: TypeAlias = NDArray[np.float32]


def download_json(repository: str, name: str) -> Json:
    loaded: Json = json.loads(Path(hf_hub_download(repository, name)).read_bytes())
    return loaded


def read_safetensors(path: Path) -> Iterator[tuple[str, Weights]]:
    """Reads bfloat16 tensors, which numpy knows only as the top half of a float32."""
    data = np.memmap(path, dtype=np.uint8, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header: Json = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        if tensor["dtype"] != "BF16":
            raise SystemExit(f"{name} is {tensor['dtype']}, and only BF16 is handled")
        first, last = tensor["data_offsets"]
        bits: NDArray[np.uint32] = data[start + first : start + last].view(np.uint16).astype(np.uint32)
        bits <<= 16
        yield name, bits.view(np.float32).reshape(tensor["shape"])


def interleave_rotary_halves(weights: Weights, heads: int) -> Weights:
    """The hub keeps each head's rotary pairs in two halves; llama.cpp keeps them adjacent."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


def add_architecture(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: gguf.GGUFWriter, repository: str, config: Json) -> None:
    tokenizer = download_json(repository, "tokenizer.json")
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(download_json(repository, "tokenizer_config.json")["chat_template"])


def add_tensors(writer: gguf.GGUFWriter, repository: str, config: Json) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_safetensors(Path(hf_hub_download(repository, "model.safetensors"))):
        if name.endswith("q_proj.weight"):
            weights = interleave_rotary_halves(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave_rotary_halves(weights, config["num_key_value_heads"])
        renamed = names.get_name(name, try_suffixes=(".weight",))
        if renamed is None:
            raise SystemExit(f"{name} is not a tensor of a Llama model")
        writer.add_tensor(renamed, weights.astype(np.float16) if weights.ndim == 2 else weights)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a SmolLM2 chat model as a GGUF file.")
    parser.add_argument("repository")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    config = download_json(arguments.repository, "config.json")
    writer = gguf.GGUFWriter(arguments.output, "llama")
    writer.add_name(arguments.repository)
    add_architecture(writer, config)
    add_tokenizer(writer, arguments.repository, config)
    add_tensors(writer, arguments.repository, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
