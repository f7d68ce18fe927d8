"""Join the sources that play a role into one stored graph."""

from typing import cast

from kg.build import build_graph
from kg.dumps import Dump
from kg.settings import GraphFormat, GraphSettings
from pipeline import layout
from pipeline.params import section
from pipeline.resume import work_folder
from pipeline.sources import fetched


def run(name: str) -> None:
    dumps = [
        Dump(source.name, part.path, cast(GraphFormat, source.format), part.sha256)
        for source in fetched(name)
        for part in source.parts
    ]
    output, settings = layout.output("graph", name), section(GraphSettings, "graphs", name)
    with work_folder(output, dumps, settings) as work:
        build_graph(dumps, output, settings, work=work)
