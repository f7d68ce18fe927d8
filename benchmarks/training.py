"""TACAM's training and prediction, beside a plain fp32 loop and Hugging Face's Trainer.

All train the same architecture with the same batch size, learning rate, schedule and epochs, with
unweighted classes, and are scored on the same held-out rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers
import typer
from torch import Tensor, nn

from benchmarks.measure import compare, timed
from kg import store
from kg.tensors import best_device
from models.classifier import Card, Classifier, Labelled
from models.examples import Example
from models.metrics import scores
from models.settings import ModelSettings, TrainingSettings
from models.vectors import Vectors

app = typer.Typer(help=__doc__)

Predict = Callable[[Sequence[Example]], np.ndarray]


@dataclass(frozen=True)
class Job:
    card: Card
    settings: TrainingSettings
    train: Labelled
    held_out: Labelled


def _job(corpus: Path, model: ModelSettings, settings: TrainingSettings, size: int) -> Job:
    rows = store.read_table(corpus, "corpus").to_pylist()
    labels, rng = sorted({row["label"] for row in rows}), np.random.default_rng(0)

    def sample(split: str) -> Labelled:
        own = [row for row in rows if row["split"] == split]
        own = [own[i] for i in rng.permutation(len(own))[:size]]
        examples = [
            Example(r["source"], r["target"], r["source_tokens"], r["target_tokens"]) for r in own
        ]
        return Labelled(examples, np.array([labels.index(row["label"]) for row in own]))

    return Job(Card(settings=model, labels=tuple(labels)), settings, sample("train"), sample("dev"))


def _ours(job: Job, vectors: Vectors | None) -> Predict:
    model = Classifier(job.card, vectors)
    # The peers do not validate, so ours stops on a token number of training rows.
    few = Labelled(job.train.examples[:200], job.train.labels[:200])
    with TemporaryDirectory() as folder:
        model.fit(job.train, few, job.settings, seed=0, checkpoint=Path(folder, "checkpoint"))
    return lambda examples: model.probabilities(examples).argmax(axis=1)


def _plain_loop(
    job: Job, model: nn.Module, forward: Callable[[Sequence[Example]], Tensor]
) -> Predict:
    settings, size, labels = job.settings, job.settings.batch_size, torch.tensor(job.train.labels)
    model, labels = model.to(best_device()), labels.to(best_device())
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate)
    steps = settings.epochs * -(-len(labels) // size)
    name, warmup = ("linear", int(settings.warmup * steps)) if settings.warmup else ("constant", 0)
    schedule = transformers.get_scheduler(name, optimizer, warmup, steps)
    model.train()
    for _ in range(settings.epochs):
        for batch in torch.randperm(len(labels)).split(size):
            loss = nn.functional.cross_entropy(
                forward([job.train.examples[i] for i in batch]), labels[batch]
            )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), settings.clip)
            optimizer.step()
            schedule.step()

    @torch.inference_mode()
    def predict(examples: Sequence[Example]) -> np.ndarray:
        model.eval()
        logits = [forward(examples[at : at + size]) for at in range(0, len(examples), size)]
        return torch.cat(logits).argmax(dim=1).cpu().numpy()

    return predict


def _plain_recurrent(job: Job, vectors: Vectors) -> Predict:
    own = job.card.settings
    lstms = [nn.LSTM(vectors.dim, own.hidden, batch_first=True, bidirectional=True) for _ in "st"]
    dropout, output = nn.Dropout(own.dropout), nn.Linear(4 * own.hidden, len(job.card.labels))

    def encode(lstm: nn.LSTM, units: list[Sequence[str]]) -> Tensor:
        rows = (np.array(vectors.rows(unit[: own.max_words])) for unit in units)
        padded = nn.utils.rnn.pad_sequence([torch.from_numpy(vectors.take(r)) for r in rows], True)
        return lstm(dropout(padded.to(best_device())))[0].max(dim=1).values

    def forward(batch: Sequence[Example]) -> Tensor:
        units = [e.source_tokens for e in batch], [e.target_tokens for e in batch]
        return output(dropout(torch.cat(list(map(encode, lstms, units, strict=True)), dim=1)))

    return _plain_loop(job, nn.ModuleList([*lstms, dropout, output]), forward)


def _hub_model(job: Job) -> tuple[Any, Any, Callable[..., Any]]:
    own = job.card.settings
    tokenizer = transformers.AutoTokenizer.from_pretrained(str(own.encoder))
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        str(own.encoder), num_labels=len(job.card.labels)
    )

    def encode(batch: Sequence[Example], **options: Any) -> Any:
        sentences = [" ".join(example.source.split()[: own.max_words]) for example in batch]
        return tokenizer(sentences, [example.target for example in batch], **options)

    return tokenizer, model, encode


def _plain_transformer(job: Job) -> Predict:
    _, model, encode = _hub_model(job)

    def forward(batch: Sequence[Example]) -> Tensor:
        return model(**encode(batch, padding=True, return_tensors="pt").to(model.device)).logits

    return _plain_loop(job, model, forward)


def _hub_trainer(job: Job) -> Predict:
    tokenizer, model, encode = _hub_model(job)

    def dataset(examples: Sequence[Example]) -> Any:
        columns = encode(examples)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    settings = job.settings
    rows = [
        row | {"label": y}
        for row, y in zip(dataset(job.train.examples), job.train.labels, strict=True)
    ]
    with TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            per_device_train_batch_size=settings.batch_size,
            learning_rate=settings.learning_rate,
            num_train_epochs=settings.epochs,
            warmup_steps=settings.warmup or 0,
            disable_tqdm=True,
        )
        trainer = transformers.Trainer(
            model, arguments, train_dataset=rows, processing_class=tokenizer
        )
        trainer.train()
    return lambda examples: np.argmax(trainer.predict(dataset(examples)).predictions, axis=1)


def _race(title: str, job: Job, entrants: dict[str, Callable[[], Predict]]) -> None:
    training, predicting = {}, {}
    for name, train in entrants.items():
        torch.manual_seed(0)
        with timed() as trained:
            predict = train()
        predict(job.train.examples[:256])  # Each library sets its kernels up on first use.
        with timed() as predicted:
            found = predict(job.held_out.examples)
        training[name], predicting[name] = trained.seconds, predicted.seconds
        print(f"{name}: F1 {scores(job.held_out.labels, found, job.card.labels)['macro_f1']:.1f}")
    compare(f"Training, {title}", "s", training.pop("argkg"), training)
    compare(f"Prediction, {title}", "s", predicting.pop("argkg"), predicting)


@app.command()
def recurrent(corpus: Path, vectors: Path, rows: int = 20_000, epochs: int = 3) -> None:
    settings, opened = TrainingSettings(epochs=epochs, class_weights=False), Vectors(vectors)
    job = _job(corpus, ModelSettings(system="TACAM-WE"), settings, rows)
    entrants = {
        "argkg": lambda: _ours(job, opened),
        "plain loop": lambda: _plain_recurrent(job, opened),
    }
    _race("recurrent", job, entrants)


@app.command()
def transformer(corpus: Path, encoder: str, rows: int = 4000) -> None:
    settings = TrainingSettings(
        epochs=1, learning_rate=1e-4, warmup=0.1, clip=1, class_weights=False
    )
    job = _job(
        corpus, ModelSettings(system="TACAM-BERT", encoder=encoder, dropout=0.1), settings, rows
    )
    _hub_model(job)  # Imports and downloads are nobody's time.
    entrants = {
        "argkg": lambda: _ours(job, None),
        "plain loop": lambda: _plain_transformer(job),
        "Hugging Face Trainer": lambda: _hub_trainer(job),
    }
    _race("transformer", job, entrants)


if __name__ == "__main__":
    app()
