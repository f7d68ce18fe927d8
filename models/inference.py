"""ARK-NLI and TACAM-NLI: an inference model's verdict on the two units, trained further."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from kg.errors import InputError
from models.examples import Example
from models.settings import Card
from models.tacam import BertTacam

# The verdict from which each standard label starts. Any other label starts from nothing.
VERDICTS = {
    **dict.fromkeys(["support", "pro"], ("entailment",)),
    **dict.fromkeys(["attack", "con"], ("contradiction",)),
    **dict.fromkeys(["unrelated", "none"], ("neutral",)),
    "argument": ("entailment", "contradiction"),
}
KNOWLEDGE_WORDS = 40


class Inference(BertTacam):
    """The source is the premise and the target the hypothesis. Knowledge follows the premise."""

    def __init__(self, card: Card, tokenizer: Any, encoder: Any) -> None:
        super().__init__(card, tokenizer, encoder)
        verdicts = [name.lower() for _, name in sorted(encoder.config.id2label.items())]
        if not {"entailment", "contradiction"} <= set(verdicts):
            raise InputError(
                f"{card.settings.encoder} is no inference model: its labels are "
                f"{', '.join(verdicts)}. Choose one that was trained on NLI."
            )
        # The pieces' vectors are most of a small model's weights, and most are never seen.
        encoder.get_input_embeddings().requires_grad_(False)
        start = torch.tensor(
            [[v in VERDICTS.get(name, ()) for v in verdicts] for name in card.labels]
        )
        self.verdicts = nn.Linear(len(verdicts), len(card.labels), bias=False)
        self.verdicts.weight.data.copy_(start / start.sum(dim=1, keepdim=True).clamp(min=1))
        self.output.weight.data[start.any(dim=1)] = 0
        self.output.bias.data.zero_()

    def segments(self, example: Example) -> tuple[str, str]:
        source, target = (
            " ".join(text.split()[: self.settings.max_words])
            for text in (example.source, example.target)
        )
        if self.settings.system == "TACAM-NLI":
            target = self.settings.hypothesis.replace("{topic}", target)
        paths = ". ".join(path.sentence for path in example.knowledge).split()[:KNOWLEDGE_WORDS]
        return " ".join([source, *paths]), target

    def logits(self, encoder: Callable[..., Any], batch: Any) -> Tensor:
        found = encoder(**batch, output_hidden_states=True)
        first = self.dropout(found.hidden_states[-1][:, 0])
        return self.verdicts(found.logits) + self.output(first)
