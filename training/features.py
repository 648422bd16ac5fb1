"""The frozen encoder's view of each word: its first piece in each of the seven layers."""

from dataclasses import dataclass

import numpy as np
import onnx
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from trees import Sentence

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LAYERS = [
    "/embeddings/LayerNorm/Add_1_output_0",
    *(f"/encoder/layer.{layer}/output/LayerNorm/Add_1_output_0" for layer in range(5)),
    "last_hidden_state",
]
WIDTH = 384
UNKNOWN, START, END = 100, 101, 102
# As in pgr-english: the rest of a long word or URL says nothing about syntax.
PIECES_PER_WORD = 8


@dataclass
class Example:
    """Position 0 is the root, seen as the encoder's [CLS]."""

    layers: torch.Tensor
    names: torch.Tensor
    heads: torch.Tensor
    relations: torch.Tensor
    tags: torch.Tensor


class Encoder:
    def __init__(self, threads: int) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        model = onnx.load(hf_hub_download(REPOSITORY, "onnx/model.onnx", revision=REVISION))
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in LAYERS[:-1])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def pieces(self, sentence: Sentence) -> tuple[list[int], list[int]]:
        ids, firsts = [START], [0]
        for word in sentence:
            firsts.append(len(ids))
            pieces = self.tokenizer.encode(word.form, add_special_tokens=False).ids[:PIECES_PER_WORD]
            ids += pieces or [UNKNOWN]
        return [*ids, END], firsts

    def examples(self, sentences: list[Sentence], relations: list[str], tags: list[str]) -> list[Example]:
        encoded = sorted(((*self.pieces(sentence), sentence) for sentence in sentences), key=lambda e: len(e[0]))
        examples = []
        for start in range(0, len(encoded), 32):
            batch = encoded[start : start + 32]
            ids: np.ndarray = np.zeros((len(batch), len(batch[-1][0])), dtype=np.int64)
            for row, (pieces, _, _) in enumerate(batch):
                ids[row, : len(pieces)] = pieces
            inputs = {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": ids * 0}
            layers = torch.from_numpy(np.stack(self.session.run(LAYERS, inputs), axis=2))
            for row, (_, firsts, sentence) in enumerate(batch):
                heads = [sentence.index(word.head) + 1 if word.head else 0 for word in sentence]
                labels = [relations.index(w.relation if w.relation in relations else "dep") for w in sentence]
                examples.append(
                    Example(
                        layers[row, firsts].to(torch.bfloat16),
                        torch.tensor([0.0, *(float(word.is_name) for word in sentence)]),
                        torch.tensor([0, *heads]),
                        torch.tensor([0, *labels]),
                        torch.tensor([0, *(tags.index(word.tag) for word in sentence)]),
                    )
                )
        return examples
