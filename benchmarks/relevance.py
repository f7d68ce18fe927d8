"""The relevance ranker on ExplaGraphs: fit its weights, and set it beside the other rankers."""

from pathlib import Path

import numpy as np
import torch
import typer

from benchmarks.measure import timed
from kg.graph import Graph
from kg.linking import add_concepts
from kg.paths import relevance
from kg.paths.agreement import agreement, content_lemmas
from kg.paths.subgraph import Pair, Subgraph
from kg.paths.subgraphs import add_subgraphs, id_lists
from kg.settings import ConceptSettings, PathSettings
from pipeline.corpora.readers import read_explagraphs
from pipeline.corpora.table import pairs_table
from pipeline.extract import find_paths

app = typer.Typer(help=__doc__)

CONCEPTS = ConceptSettings()
# A word that more of the explanations add says nothing about any one pair.
COMMON = 0.01


@app.command()
def fit(graph: Path, train: Path) -> None:
    """Print the weights under which the nodes with an added word get the greatest share."""
    opened, rows = Graph(graph), list(read_explagraphs([train]))
    table = add_subgraphs(add_concepts(pairs_table(rows), opened, CONCEPTS), opened)
    own = content_lemmas([f"{row.source} . {row.target}" for row in rows], CONCEPTS)
    told = content_lemmas([row.explanation or "" for row in rows], CONCEPTS)
    added = [words - known for words, known in zip(told, own, strict=True)]
    words, counts = np.unique([word for each in added for word in each], return_counts=True)
    common = set(words[counts > COMMON * len(rows)])
    names = content_lemmas(opened.names.to_pylist(), CONCEPTS)

    cases, scratch = [], np.zeros(len(opened), np.int32)
    columns = (id_lists(table[name]) for name in ("nodes", "source_ids", "target_ids"))
    for row, wanted, nodes, source, target in zip(rows, added, *columns, strict=True):
        if len(source) and len(target):
            subgraph = Subgraph(opened, nodes, scratch)
            units = subgraph.places(source), subgraph.places(target)
            around = relevance.Surroundings(
                Pair((row.source, row.target), subgraph, *units, *units)
            )
            eligible, wanted = around.eligible, wanted - common
            hits = torch.tensor([bool(names[node] & wanted) for node in nodes[eligible]])
            if hits.any():
                cases.append((torch.from_numpy(around.features()), hits))

    weights = torch.zeros(len(relevance.WEIGHTS), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        losses = [-(x @ weights).log_softmax(0)[hits].logsumexp(0) for x, hits in cases]
        total = torch.stack(losses).mean() + 0.003 * weights.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    print({name: round(w, 3) for name, w in zip(relevance.WEIGHTS, weights.tolist(), strict=True)})


@app.command()
def score(graph: Path, file: Path, rankers: str = "closeness,random,relevance") -> None:
    opened, rows = Graph(graph), list(read_explagraphs([file]))
    for ranker in rankers.split(","):
        for _ in ("warming up", "timed"):
            with timed() as cost:
                paths = find_paths(pairs_table(rows), opened, CONCEPTS, PathSettings(ranker=ranker))
        found = agreement(paths, [row.explanation or "" for row in rows], CONCEPTS)
        print(f"{ranker}: {found}, {cost.seconds:.2f} s")


if __name__ == "__main__":
    app()
