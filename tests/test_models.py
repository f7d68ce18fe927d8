from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from support import vectors_of

from kg import store
from kg.errors import InputError
from kg.hub import SMALL_ENCODER, hub_file, pinned
from models import trainer
from models.classifier import Card, Classifier, Labelled
from models.encoders import KNOWN_LAYOUTS, load_encoder, spare_unread_work
from models.examples import Example, Reading, read_knowledge
from models.frozen import Kept
from models.layers import BiLSTM, Padded
from models.metrics import offsets, scores, temperature
from models.settings import SYSTEMS, ModelSettings, TrainingSettings

LEARNING = [system for system in SYSTEMS if system != "Random"]


def path(*concepts, relation="Desires", forward=True):
    steps = len(concepts) - 1
    found = {
        "concepts": list(concepts),
        "relations": [relation] * steps,
        "forward": [forward] * steps,
    }
    return read_knowledge("skp", [found])


def example(source="landlord earn profit", target="rent cap", knowledge=()):
    entities = np.random.default_rng(len(target)).normal(size=(len(target.split()), 4)).astype("f")
    return Example(source, target, source.split(), target.split(), knowledge, entities)


@pytest.fixture
def build(vectors, tiny_encoder):
    def build(system, task="pairs", **options):
        if system in ("ARK", "KOB2019", "SVM", "ARK-NLI"):
            options["knowledge"] = ["skp"]
        if system.endswith(("BERT", "NLI")):
            options["encoder"] = tiny_encoder
        settings = ModelSettings(system=system, hidden=12, **options)
        torch.manual_seed(0)
        return Classifier(
            Card(settings=settings, labels=["a", "b"], entity_dim=4, task=task), vectors
        )

    return build


def test_knowledge_is_read_as_words_with_directions():
    assert path("pay_rent", "tenant", relation="CapableOf", forward=False) == [
        Reading(("pay", "rent", "capable", "of", "tenant"), (0, 0, -1, -1, 0))
    ]
    assert read_knowledge("ek", [{"head": "a", "relation": "IsA", "tail": "b"}])[0].words == (
        "a",
        "is",
        "a",
        "b",
    )
    entry = {"lemma": "cap", "synonyms": ["upper_limit"], "definition": ["a", "lid"]}
    assert [reading.words for reading in read_knowledge("lk", [entry])] == [
        ("cap", "a", "lid"),
        ("cap", "synonym", "upper", "limit"),
    ]


def test_changing_a_path_changes_arks_output(build):
    variants = [
        [],
        path("landlord", "profit"),
        path("landlord", "profit", forward=False),
        path("landlord", "profit", relation="Causes") + path("rent", "tax"),
        path("landlord", "tax"),
    ]
    found = build("ARK").probabilities([example(knowledge=paths) for paths in variants])
    assert np.diff(np.sort(found[:, 0])).min() > 1e-6


@pytest.mark.parametrize("aggregation", ["add", "hadamard", "concat"])
@pytest.mark.parametrize("system", ["BiCLSTM", "TACAM-WE", "TACAM-KG", "TACAM-BERT", "TACAM-NLI"])
def test_changing_the_topic_changes_tacams_output(build, system, aggregation):
    model = build(system, aggregation=aggregation)
    one, same, other = (
        model.probabilities([example(target=t)]) for t in ("rent cap", "rent cap", "zoo")
    )
    assert np.array_equal(one, same)
    assert abs(one - other).max() > 1e-6


def test_tacam_kg_reads_the_entities_and_not_the_topics_words(build):
    found = build("TACAM-KG").probabilities([example(), replace(example(), target_tokens=["zoo"])])
    assert found[0] == pytest.approx(found[1], abs=1e-7)


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_output_does_not_depend_on_its_batch(build, system):
    model = build(system)
    examples = [
        example("zoo " * 70, "sugar tax price", path("a", "b", "c") + path("zoo", "animal")),
        example("", ""),
        example(knowledge=path("rent", "tax")),
        example("unheard", "of"),
    ]
    alone = np.concatenate([model.probabilities([each]) for each in examples])
    assert model.probabilities(examples) == pytest.approx(alone, abs=1e-6)


def test_the_bilstm_equals_torchs_on_packed_sequences():
    ours, theirs = BiLSTM(3, 4, 0), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    back = {f"{name}_reverse": value for name, value in ours.back.state_dict().items()}
    theirs.load_state_dict(ours.ahead.state_dict() | back)
    values, lengths = torch.randn(3, 5, 3), torch.tensor([5, 3, 1])
    packed = torch.nn.utils.rnn.pack_padded_sequence(values, lengths, batch_first=True)
    expected = torch.nn.utils.rnn.pad_packed_sequence(theirs(packed)[0], batch_first=True)[0]
    found = ours(Padded(values, lengths))
    assert torch.allclose(found.values * found.mask[..., None], expected, atol=1e-6)


@pytest.mark.parametrize("system", ["BiLSTM", "CAM-BERT"])
def test_these_baselines_do_not_read_the_topic(build, system):
    found = build(system, "stance").probabilities([example(), example(target="zoo")])
    assert found[0] == pytest.approx(found[1], abs=1e-7)


def test_kob2019_reads_a_paths_relations_and_not_its_concepts(build):
    paths = [path("rent", "tax"), path("zoo", "animal"), path("rent", "tax", forward=False)]
    one, same, other = build("KOB2019").probabilities([example(knowledge=p) for p in paths])[:, 0]
    assert one == pytest.approx(same, abs=1e-7)
    assert abs(one - other) > 1e-6


def test_a_path_as_a_sentence_runs_from_each_head_to_its_tail():
    found = {"concepts": ["pay_rent", "tenant", "person"], "relations": ["CapableOf", "IsA"]}
    [reading] = read_knowledge("skp", [found | {"forward": [False, True]}])
    assert reading.sentence == "tenant capable of pay rent, tenant is a person"


def test_random_draws_labels_as_often_as_training_has_them(build, tmp_path):
    examples = [example(str(number)) for number in range(2000)]
    data, model = Labelled(examples, np.arange(2000) % 5 // 4), build("Random")
    model.fit(data, data, TrainingSettings(), seed=0, checkpoint=tmp_path / "c")
    assert model.probabilities(examples).argmax(axis=1).mean() == pytest.approx(0.2, abs=0.03)


def test_the_svm_learns_what_only_the_paths_say(build, tmp_path):
    labels, model = np.arange(40) % 2, build("SVM")
    data = Labelled([example(knowledge=path("rent", ("tax", "zoo")[y])) for y in labels], labels)
    model.fit(data, data, TrainingSettings(), seed=0, checkpoint=tmp_path / "c")
    assert np.array_equal(model.probabilities(data.examples).argmax(axis=1), labels)


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(20_000, 3))
    gold = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    assert temperature(4 * logits, gold) == pytest.approx(4, rel=0.05)


def test_offsets_undo_a_bias_towards_one_label():
    rng = np.random.default_rng(0)
    gold = rng.integers(3, size=6000)
    logits = 2 * np.eye(3)[gold] + rng.normal(size=(6000, 3))
    found = offsets(logits + np.array([2, 0, -1]), gold)
    assert found - found[1] == pytest.approx([-2, 0, 1], abs=0.2)


@pytest.mark.parametrize("length", [1, 5, 8, 30])
def test_deberta_gives_the_same_values_and_gradients_with_less_work(length):
    from transformers import DebertaV2Config, DebertaV2Model

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2, "vocab_size": 9}
    relative = {"relative_attention": True, "position_buckets": 8, "pos_att_type": ["c2p", "p2c"]}
    torch.manual_seed(0)
    config = DebertaV2Config(num_hidden_layers=2, initializer_range=0.5, **sizes, **relative)
    stock = DebertaV2Model(config).eval()
    spare_unread_work(ours := deepcopy(stock))
    pieces = torch.randint(1, 9, (3, length))
    firsts = [encoder(pieces).last_hidden_state[:, 0] for encoder in (stock, ours)]
    assert torch.allclose(*firsts, atol=1e-5)
    assert [layer.attention.self.pos_ebd_size for layer in ours.encoder.layer] == [8, 8]
    for first in firsts:
        first[:, 0].sum().backward()
    for one, other in zip(stock.parameters(), ours.parameters(), strict=True):
        assert torch.allclose(one.grad, other.grad, atol=1e-4)


def test_only_the_top_layers_and_the_head_are_trained(build, vectors, tmp_path):
    model = build("ARK-NLI", top_layers=1)
    before = deepcopy(model.network.state_dict())
    fit(model, vectors, tmp_path / "c", epochs=1)
    changed = {n for n, value in model.network.state_dict().items() if not value.equal(before[n])}
    assert {"output.weight", "encoder.bert.encoder.layer.0.output.dense.weight"} <= changed
    assert not any("embeddings" in name for name in changed)


@pytest.mark.parametrize(("room", "reads"), [(10**6, [2, 2]), (0, [2, 4, 3])])
@pytest.mark.parametrize("kind", KNOWN_LAYOUTS)
@pytest.mark.parametrize("system", ["TACAM-BERT", "ARK-NLI"])
def test_frozen_layers_run_once_for_a_text_and_change_no_result(
    system, kind, room, reads, tiny_encoder, tmp_path
):
    from transformers import AutoConfig, AutoModelForSequenceClassification

    tokenizer, tiny = load_encoder(tiny_encoder)
    same = ["vocab_size", "hidden_size", "intermediate_size", "num_attention_heads", "id2label"]
    sizes = {name: getattr(tiny.config, name) for name in [*same, "initializer_range"]}
    if kind == "deberta-v2":
        sizes |= {"relative_attention": True, "pos_att_type": "c2p|p2c", "conv_kernel_size": 3}
    config = AutoConfig.for_model(kind, num_hidden_layers=3, pad_token_id=0, **sizes)
    torch.manual_seed(0)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    settings = ModelSettings(system=system, encoder=str(tmp_path), top_layers=2)
    model = Classifier(Card(settings=settings, labels=("attack", "support")), None)
    examples = [example("rent " * count + "tax") for count in (1, 7, 3, 5)]
    expected, read = model.probabilities(examples), []

    model.reuse_frozen(Kept(room=room))
    first = model.network.encoder.base_model.encoder.layer[0]
    first.register_forward_pre_hook(lambda _, given: read.append(len(given[0])))
    for count in (2, 4, 3):
        assert model.probabilities(examples[:count]) == pytest.approx(expected[:count], abs=1e-5)
    assert read == reads

    model.network.train()(list(map(model.network.prepare, examples))).sum().backward()
    layers = model.network.encoder.base_model.encoder.layer
    assert [layer.output.dense.weight.grad is not None for layer in layers] == [False, True, True]
    assert [layer.training for layer in layers] == [False, True, True]


def test_quick_products_change_no_probability(build, monkeypatch):
    model, examples, found = build("ARK-NLI"), [example(), example("tax")], []
    for name in ("AMD EPYC", "Intel Xeon"):
        monkeypatch.setattr(torch.cpu, "get_capabilities", {"cpu_name": name}.copy)
        found.append(model.probabilities(examples))
    assert found[0] == pytest.approx(found[1], abs=1e-5)


def labelled(vectors, count, seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=count)
    texts = (
        " ".join([*rng.choice(vectors.words, rng.integers(4)), ("good", "tax")[y]]) for y in labels
    )
    return Labelled([example(text, knowledge=path("rent", "tax")) for text in texts], labels)


def fit(model, vectors, checkpoint, **settings):
    settings = TrainingSettings(batch_size=16, learning_rate=0.01, **settings)
    return model.fit(
        labelled(vectors, 128, 0), labelled(vectors, 40, 1), settings, seed=0, checkpoint=checkpoint
    )


@pytest.mark.parametrize("system", LEARNING)
def test_a_model_learns_and_opens_again_from_its_folder(build, vectors, system, tmp_path):
    model, test = build(system), labelled(vectors, 50, 2)
    fit(model, vectors, tmp_path / "checkpoint", epochs=10, thresholds=True)
    probabilities = model.probabilities(test.examples)
    assert (probabilities.argmax(axis=1) == test.labels).mean() > 0.85

    needs = (
        {}
        if model.card.settings.encoder
        else {"vectors": {"path": vectors.folder, "stamp": vectors.stamp}}
    )
    with store.new_folder(tmp_path / "model", store.stamp("model", inputs=needs)) as draft:
        model.save(draft)
    assert {f.suffix for f in (tmp_path / "model").rglob("*.*")} == {".json", ".safetensors"}
    assert np.array_equal(
        Classifier.load(tmp_path / "model").probabilities(test.examples), probabilities
    )
    if needs:
        with pytest.raises(InputError, match="needs the word vectors"):
            Classifier.load(
                tmp_path / "model", vectors=vectors_of(tmp_path, {"a": [0] * 16}).folder
            )


@pytest.mark.parametrize("system", ["ARK", "TACAM-BERT"])
def test_a_resumed_run_ends_as_an_unbroken_one(build, vectors, system, tmp_path):
    whole, resumed = build(system), build(system)
    history, on_dev = fit(whole, vectors, tmp_path / "whole", epochs=4)
    fit(build(system), vectors, tmp_path / "broken", epochs=2)
    found = fit(resumed, vectors, tmp_path / "broken", epochs=4)
    assert found[0] == history
    assert np.array_equal(found[1], on_dev)
    assert np.array_equal(on_dev, whole.probabilities(labelled(vectors, 40, 1).examples))
    assert np.array_equal(resumed.probabilities([example()]), whole.probabilities([example()]))


def test_an_encoder_is_pinned_by_its_revision(tmp_path, monkeypatch):
    load_encoder(SMALL_ENCODER)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    snapshot = Path(hub_file(SMALL_ENCODER, "config.json")).parent.name
    assert load_encoder(f"{SMALL_ENCODER}@{snapshot}")[1].config.hidden_size == 384
    with pytest.raises(InputError, match="cannot be loaded"):
        load_encoder(f"{SMALL_ENCODER}@{'0' * 40}")
    (tmp_path / "a@b").mkdir()
    assert pinned(tmp_path / "a@b")[0] == str(tmp_path / "a@b")


def test_training_stops_early_and_keeps_the_best_epoch(build, tmp_path):
    network, dev_scores, seen = build("TACAM-WE").network, iter([10, 30, 20, 30, 99]), []

    def dev_f1():
        seen.append(network.output.weight.detach().clone())
        return next(dev_scores)

    task = trainer.Task(
        [network.prepare(example())], torch.tensor([0]), torch.nn.CrossEntropyLoss(), dev_f1
    )
    history = trainer.fit(
        network, task, TrainingSettings(patience=2), seed=0, checkpoint=tmp_path / "c"
    )
    assert len(history) == 4
    assert [torch.equal(network.output.weight, weight) for weight in seen] == [
        False,
        True,
        False,
        False,
    ]


def test_batches_hold_each_item_once_with_little_padding():
    lengths = np.random.default_rng(0).integers(1, 60, 5000)
    batches = trainer.batches(lengths, 32, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(5000))
    assert sum(lengths[batch].max() * len(batch) for batch in batches) < 1.1 * lengths.sum()


def test_macro_f1_is_the_mean_of_the_classes():
    found = scores(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]), ["a", "b"])
    assert found["f1"] == pytest.approx({"a": 80, "b": 200 / 3})
    assert found["macro_f1"] == pytest.approx(220 / 3)
