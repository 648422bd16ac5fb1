"""The reader's network. pgr-english's `network/reader.rs` runs the same one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from marks import OPERATIONS
from reader_examples import KINDS, SCOPE_SIZES, SUBJECT_SIZES, TAGS, Example, Pair

WIDTH, INNER, HEADS = 384, 1536, 12
# The encoder's lowest layers stay as they are: their states can be kept between epochs, and are not shipped.
FROZEN, LAYERS = 2, 6
HIDDEN = 160
STATE = 2 * HIDDEN
PAIR = 128
# Two learned views of a fact's sentence, beside the mean of its own words.
VIEWS = 2
REACH = 12
LIKENESSES = 33
# The last layers behind each decision that is calibrated.
PARTS = {
    "tag": ["tag"],
    "column": ["own", "column.score"],
    "subject, of several rows": ["subject.score"],
    "link": ["scope.score"],
}


def module(**parts: nn.Module) -> nn.ModuleDict:
    return nn.ModuleDict(parts)


class Layer(nn.Module):
    """A BERT layer, with the encoder's own names. Texts lie end to end, and are padded only to attend."""

    def __init__(self) -> None:
        super().__init__()
        heads = module(**{name: nn.Linear(WIDTH, WIDTH) for name in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": heads, "output": self.closing(WIDTH)})
        self.intermediate = module(dense=nn.Linear(WIDTH, INNER))
        self.output = self.closing(INNER)

    @staticmethod
    def closing(inputs: int) -> nn.ModuleDict:
        return module(dense=nn.Linear(inputs, WIDTH), LayerNorm=nn.LayerNorm(WIDTH, eps=1e-12))

    def forward(self, below: Tensor, layout: "Layout") -> Tensor:
        part = self.get_submodule
        query, key, value = (
            layout.padded(part(f"attention.self.{name}")(below)).unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for name in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, layout.mask[:, None, None])
        merged = part("attention.output.dense")(layout.packed(attended.transpose(1, 2).flatten(2)))
        merged = part("attention.output.LayerNorm")(merged + below)
        inner = functional.gelu(part("intermediate.dense")(merged))
        state: Tensor = part("output.LayerNorm")(part("output.dense")(inner) + merged)
        return state


class Layout:
    def __init__(self, lengths: list[int]) -> None:
        self.lengths = torch.tensor(lengths)
        self.mask = torch.arange(max(lengths)) < self.lengths[:, None]
        self.places = self.mask.flatten().nonzero()[:, 0]

    def padded(self, packed: Tensor) -> Tensor:
        empty = packed.new_zeros(self.mask.numel(), *packed.shape[1:])
        return empty.index_copy(0, self.places, packed).unflatten(0, self.mask.shape)

    def packed(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.places)


class Lower(nn.Module):
    """The part of the encoder that is not trained."""

    def __init__(self, encoder: dict[str, Tensor]) -> None:
        super().__init__()
        self.encoder = module(layer=nn.ModuleList(Layer() for _ in range(FROZEN)))
        self.load_state_dict({name: encoder[name] for name in self.state_dict()})
        self.embeddings = {name.removeprefix("embeddings."): value for name, value in encoder.items()}
        self.known: dict[tuple[int, ...], Tensor] = {}

    @torch.no_grad()
    def forward(self, texts: list[list[int]]) -> Tensor:
        if new := list({tuple(text) for text in texts} - self.known.keys()):
            table, layout = self.embeddings, Layout([len(text) for text in new])
            state = table["word_embeddings.weight"][[piece for text in new for piece in text]]
            state += table["position_embeddings.weight"][layout.mask.nonzero()[:, 1]]
            state += table["token_type_embeddings.weight"][0]
            state = functional.layer_norm(state, [WIDTH], table["LayerNorm.weight"], table["LayerNorm.bias"], 1e-12)
            for layer in self.encoder["layer"].children():
                state = layer(state, layout)
            self.known.update(zip(new, state.half().split(layout.lengths.tolist()), strict=True))
        return torch.cat([self.known[tuple(text)] for text in texts]).float()


class Pairing(nn.Module):
    """Scores two vectors together with features of the pair."""

    def __init__(self, target: int, features: int, outputs: int) -> None:
        super().__init__()
        self.source, self.target = nn.Linear(STATE, 2 * PAIR), nn.Linear(target, 2 * PAIR)
        self.product, self.features = nn.Linear(PAIR, PAIR), nn.Linear(features, PAIR)
        self.score = nn.Linear(PAIR, outputs)

    def forward(self, source: Tensor, target: Tensor, features: Tensor) -> Tensor:
        """`source` and `target` have been through their own layers."""
        product = self.product(source[..., PAIR:] * target[..., PAIR:])
        scores: Tensor = self.score(
            functional.gelu(source[..., :PAIR] + target[..., :PAIR] + product + self.features(features))
        )
        return scores

    def of_spans(self, spans: Tensor, pairs: list[Pair]) -> Tensor:
        features = torch.zeros(len(pairs), self.features.in_features)
        if pairs:
            features.scatter_(1, torch.tensor([pair.features for pair in pairs]), 1.0)
        source = self.source(spans)[[pair.source for pair in pairs]]
        return self.forward(source, self.target(spans)[[pair.target for pair in pairs]], features)


@dataclass
class Found:
    """What the linker has found: for each span whether it is a name, and for each text's pieces whether a cell."""

    names: list[float]
    cells: list[list[float]]


@dataclass
class Scores:
    """Logits. `columns` and `operations` have a last column that stands for none."""

    tags: Tensor
    numbers: Tensor
    among_named: Tensor
    columns: Tensor
    operations: Tensor
    subjects: Tensor
    scopes: Tensor


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = module(layer=nn.ModuleDict({str(number): Layer() for number in range(FROZEN, LAYERS)}))
        self.kinds = nn.Parameter(torch.zeros(len(KINDS), WIDTH))
        self.shapes = nn.Parameter(torch.zeros(3, WIDTH))
        # Added where the linker has found a row's name, and a cell.
        self.linked = nn.Parameter(torch.randn(2, WIDTH) * 0.15)
        self.order = nn.LSTM(WIDTH, HIDDEN, batch_first=True)
        self.reverse = nn.LSTM(WIDTH, HIDDEN, batch_first=True)
        self.skip = nn.Linear(WIDTH, STATE)
        self.tag = nn.Linear(STATE, TAGS)
        self.span = nn.Linear(3 * STATE, STATE)
        self.view = nn.Linear(STATE, VIEWS * STATE)
        self.nearness = nn.Parameter(-0.2 * torch.arange(-REACH, REACH + 1).abs().repeat(VIEWS, 1))
        # The subject's number, "of these", no column, the operation, and a weight for each likeness.
        self.own = nn.Linear(STATE, 5 + len(OPERATIONS) + LIKENESSES)
        self.column = Pairing(WIDTH, LIKENESSES, 1 + len(OPERATIONS))
        self.subject = Pairing(STATE, sum(SUBJECT_SIZES), 3)
        self.scope = Pairing(STATE, sum(SCOPE_SIZES), 3)

    def drop(self, values: Tensor, rate: float) -> Tensor:
        return values * (torch.rand_like(values) > rate) / (1 - rate) if self.training else values

    @torch.no_grad()
    def soften(self, part: str, temperature: float) -> None:
        """Divides the logits of one of the `PARTS`."""
        for layer in PARTS[part]:
            for weight in self.get_submodule(layer).parameters():
                weight /= temperature

    def tuned(self, state: Tensor, layout: Layout) -> Tensor:
        for layer in self.encoder["layer"].children():
            state = layer(state, layout)
        return layout.padded(state)

    def in_order(self, top: Tensor, layout: Layout) -> Tensor:
        backwards = (layout.lengths[:, None] - 1 - torch.arange(top.shape[1])).clamp(min=0)[..., None]
        reverse = self.reverse(top.gather(1, backwards.expand_as(top)))[0].gather(1, backwards.expand(-1, -1, HIDDEN))
        states: Tensor = torch.cat([self.order(top)[0], reverse], -1) + self.skip(top)
        return states

    def forward(self, lower: Lower, example: Example, columns: list[tuple[list[int], int]], found: Found) -> Scores:
        texts, spans = example.texts, example.spans
        layout, column_layout = Layout([len(t.pieces) for t in texts]), Layout([len(c[0]) for c in columns])
        low, column_low = lower([t.pieces for t in texts]), lower([c[0] for c in columns])
        of_span = torch.tensor([span.text for span in spans])
        starts, ends = torch.tensor([[span.start, span.end] for span in spans]).T[..., None]
        positions = torch.arange(layout.mask.shape[1])
        inside = ((starts <= positions) & (positions < ends)).float()
        names = torch.zeros(layout.mask.shape).index_add(0, of_span, inside * torch.tensor(found.names)[:, None])
        cells = torch.tensor([flag for flags in found.cells for flag in flags]) * (1 - layout.packed(names))
        marked = (
            self.shapes[[shape for text in texts for shape in text.shapes]]
            + torch.stack([layout.packed(names), cells], 1) @ self.linked
        )
        marked = marked + self.kinds[[text.kind for text in texts for _ in text.pieces]]
        top = self.tuned(self.drop(low, 0.05) + marked, layout)
        column_top = self.tuned(column_low, column_layout)
        states = self.in_order(self.drop(top, 0.1), layout)

        around, mean = states.index_select(0, of_span), inside / inside.sum(1, keepdim=True)
        pooled = torch.stack([positions == starts, positions == ends - 1, mean], 1) @ around
        vectors = self.drop(functional.gelu(self.span(self.drop(pooled.flatten(1), 0.15))), 0.1)
        distance = (positions - starts).clamp(max=0) + (positions - ends + 1).clamp(min=0)
        views = self.view(vectors).unflatten(1, (VIEWS, STATE)) @ around.transpose(1, 2) / STATE**0.5
        views = views + self.nearness[:, distance.clamp(-REACH, REACH) + REACH].transpose(0, 1)
        views = views.masked_fill(~layout.mask[of_span, None], -1e9).softmax(-1)
        views = torch.cat([views, mean[:, None]], 1)

        column_means = column_top.sum(1) / column_layout.lengths[:, None]
        likeness = likenesses(
            example, columns, views, (layout.padded(low), top), (column_layout.padded(column_low), column_top)
        )
        meanings = functional.normalize(views @ top.index_select(0, of_span), dim=-1)
        likeness = torch.cat([likeness, (meanings @ functional.normalize(column_means, dim=-1).T).transpose(1, 2)], -1)
        numbers, among_named, none, operations, weights = self.own(vectors).split(
            [3, 1, 1, len(OPERATIONS), LIKENESSES], -1
        )
        paired = self.column(
            self.column.source(vectors)[:, None], self.column.target(self.drop(column_means, 0.2))[None], 3 * likeness
        )
        return Scores(
            tags=layout.packed(self.tag(states)),
            numbers=numbers,
            among_named=among_named[:, 0],
            columns=torch.cat([paired[..., 0] + (likeness * weights[:, None]).sum(-1), none], 1),
            operations=functional.pad(paired[..., 1:], (0, 0, 0, 1)) + operations[:, None],
            subjects=self.subject.of_spans(vectors, example.subjects),
            scopes=self.scope.of_spans(vectors, example.scopes),
        )


def likenesses(
    example: Example,
    columns: list[tuple[list[int], int]],
    views: Tensor,
    states: tuple[Tensor, Tensor],
    column_states: tuple[Tensor, Tensor],
) -> Tensor:
    """For each span and column, how like the title and the samples are to the words in and around the span."""
    pieces = pad_sequence([torch.tensor(text.pieces) for text in example.texts], batch_first=True)
    column_pieces = pad_sequence([torch.tensor(column[0]) for column in columns], batch_first=True, padding_value=-1)
    cosines = [
        torch.einsum("utw,cpw->utcp", functional.normalize(text, dim=-1), functional.normalize(column, dim=-1))
        for text, column in zip(states, column_states, strict=True)
    ]
    positions, is_word = torch.arange(column_pieces.shape[1]), pieces > 102
    alike = torch.stack([(pieces[..., None, None] == column_pieces).float(), *cosines], -2).clamp(min=0)
    alike = alike * is_word[..., None, None, None]
    titled, lengths = torch.tensor([[named, len(own)] for own, named in columns]).T[..., None]
    in_title = ((positions >= 1) & (positions <= titled))[:, None]
    in_samples = ((positions > titled + 1) & (positions < lengths - 1))[:, None]
    to_title, to_samples = (alike * in_title).max(-1).values, (alike * in_samples).max(-1).values
    covered = (alike.max(1).values * in_title).sum(-1) / titled
    anywhere = functional.pad(to_title.max(1).values, (0, 0, 0, 0, 0, 1))
    own = [span.text for span in example.spans]
    context = [-1 if (text := example.texts[at].context) is None else text for at in own]
    previous = [-1 if (text := example.texts[at].previous) is None else text for at in own]
    viewed = torch.einsum("svt,stcf->scvf", views, torch.cat([to_title, to_samples], -1)[own]).flatten(2)
    return torch.cat([viewed, covered[own], anywhere[own], anywhere[context], anywhere[previous]], -1)


def export(reader: Reader, path: Path) -> None:
    """An ONNX file of named half-precision tensors. A layer's matrix has a row for each input."""
    tensors = {name: value for name, value in reader.state_dict().items() if not name.startswith(("order", "reverse"))}
    for name, layer in reader.named_modules():
        if isinstance(layer, nn.Linear):
            tensors[f"{name}.matrix"] = tensors.pop(f"{name}.weight").T

    def gates(*names: str) -> Tensor:
        """From PyTorch's order of gates to ONNX's."""
        parts = [
            lstm.get_parameter(name).unflatten(0, (4, -1)) for lstm in (reader.order, reader.reverse) for name in names
        ]
        return torch.stack([part[[0, 3, 1, 2]] for part in parts])

    tensors["order.from_input"], tensors["order.from_hidden"] = gates("weight_ih_l0"), gates("weight_hh_l0")
    tensors["order.biases"] = gates("bias_ih_l0", "bias_hh_l0")
    halves = [
        numpy_helper.from_array(value.detach().numpy().astype(np.float16), name) for name, value in tensors.items()
    ]
    onnx.save(onnx.helper.make_model(onnx.helper.make_graph([], "reader", [], [], halves)), path)


def exported(path: Path) -> dict[str, Tensor]:
    """The weights that `export` wrote, under PyTorch's names."""
    stored = {own.name: torch.tensor(numpy_helper.to_array(own)).float() for own in onnx.load(path).graph.initializer}
    weights = {name.replace(".matrix", ".weight"): own.T if ".matrix" in name else own for name, own in stored.items()}
    stacks = {"from_input": ["weight_ih_l0"], "from_hidden": ["weight_hh_l0"], "biases": ["bias_ih_l0", "bias_hh_l0"]}
    for stack, names in stacks.items():
        places = [f"{lstm}.{name}" for lstm in ("order", "reverse") for name in names]
        parts = weights.pop(f"order.{stack}")
        weights |= {place: part[[0, 2, 3, 1]].flatten(0, 1) for place, part in zip(places, parts, strict=True)}
    return weights
