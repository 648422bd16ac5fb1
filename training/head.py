"""The parser's head, and its export as half-precision ONNX."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from features import LAYERS, WIDTH

HIDDEN = 160
ARC = 192
LABEL = 160


class Head(nn.Module):
    """A learned mix of layers, a BiLSTM, biaffine arcs, and classifiers for labels and tags."""

    def __init__(self, relations: int, tags: int) -> None:
        super().__init__()
        self.mix = nn.Parameter(torch.zeros(len(LAYERS)))
        self.name = nn.Parameter(torch.randn(WIDTH) * 0.2)
        self.lower = nn.LSTM(WIDTH, HIDDEN, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * HIDDEN, HIDDEN, batch_first=True, bidirectional=True)
        self.arc_dependent = nn.Linear(2 * HIDDEN, ARC)
        self.arc_head = nn.Linear(2 * HIDDEN, ARC)
        self.biaffine = nn.Linear(ARC, ARC)
        nn.init.zeros_(self.biaffine.weight)
        self.label_dependent = nn.Linear(2 * HIDDEN, LABEL)
        self.label_head = nn.Linear(2 * HIDDEN, LABEL)
        self.label = nn.Linear(LABEL, relations)
        self.tag = nn.Linear(2 * HIDDEN, tags)

    def drop(self, states: Tensor, rate: float) -> Tensor:
        """One mask for a whole sentence, which regularises a recurrent net better and is cheaper."""
        if not self.training:
            return states
        return states * (torch.rand(states.shape[0], 1, states.shape[2]) > rate) / (1 - rate)

    def read(self, layers: Tensor, names: Tensor) -> Tensor:
        words = (layers * self.mix.softmax(0)[:, None]).sum(2) * 2 + names[..., None] * self.name
        lower = self.lower(self.drop(words, 0.2))[0]
        return self.drop(lower + self.upper(self.drop(lower, 0.25))[0], 0.25)

    def arcs(self, states: Tensor) -> Tensor:
        dependents = self.biaffine(self.drop(self.arc_dependent(states).relu(), 0.15))
        return torch.matmul(dependents, self.drop(self.arc_head(states).relu(), 0.15).transpose(1, 2))

    def labels(self, states: Tensor, heads: Tensor) -> Tensor:
        chosen = self.label_head(states).gather(1, heads[..., None].expand(-1, -1, LABEL))
        scores: Tensor = self.label((self.label_dependent(states) + chosen).relu())
        return scores

    def forward(self, layers: Tensor, names: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores for every arc, the best label of every arc, and the best tag of every word."""
        states = self.read(layers, names)
        pairs = self.label_dependent(states)[:, :, None] + self.label_head(states)[:, None]
        return self.arcs(states).log_softmax(-1), self.label(pairs.relu()).argmax(-1), self.tag(states).argmax(-1)


def export(head: Head, relations: list[str], tags: list[str], path: Path) -> None:
    buffer = io.BytesIO()
    torch.onnx.export(
        head.eval(),
        (torch.zeros(1, 5, len(LAYERS), WIDTH), torch.zeros(1, 5)),
        buffer,  # type: ignore[arg-type, unused-ignore]
        input_names=["layers", "names"],
        output_names=["arcs", "labels", "tags"],
        dynamic_axes={"layers": {1: "words"}, "names": {1: "words"}},
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.helper.set_model_props(model, {"relations": " ".join(relations), "tags": " ".join(tags)})
    onnx.save(model, path)
