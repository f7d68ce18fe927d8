"""Store word vectors."""

from kg import store
from models.vector_formats import store_vectors
from pipeline import layout
from pipeline.sources import fetched


def run(name: str) -> None:
    [source] = fetched("vectors", name)
    origin = store.stamp("vectors", source=source.origin)
    location = source.model or str(source.only_path)
    store_vectors(
        location, source.format, layout.output("vectors", name), origin, member=source.member
    )
