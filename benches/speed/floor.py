"""The peer: ONNX Runtime doing one encoder pass over the claims, and nothing else."""

import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
BATCH = 32


def _file(name: str) -> str:
    return str(Path(hf_hub_download(REPOSITORY, name, revision=REVISION)))


class Floor:
    """The encoder in 32-bit floats, on every core."""

    def __init__(self) -> None:
        weights, pieces = _file("onnx/model.onnx"), _file("tokenizer.json")
        start = time.perf_counter()
        tokenizer = Tokenizer.from_file(pieces)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
        self.seconds_to_load = time.perf_counter() - start

    def seconds_to_encode(self, claims: list[str]) -> float:
        """In batches sorted by length."""
        start = time.perf_counter()
        texts = sorted((list(encoding.ids) for encoding in self._tokenizer.encode_batch(claims)), key=len)
        for first in range(0, len(texts), BATCH):
            batch = texts[first : first + BATCH]
            ids = np.array([text + [0] * (len(batch[-1]) - len(text)) for text in batch], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)}
            self._session.run(None, feed)
        return time.perf_counter() - start
