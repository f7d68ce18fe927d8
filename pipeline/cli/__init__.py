"""The `argkg` command. Each command imports what it needs, so that `--help` answers at once."""

import typer

from pipeline.cli import graphs, inspection, models, workspaces
from pipeline.console import reporting

app = typer.Typer(
    help="Argument mining with background knowledge.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(workspaces.init, workspaces.preset, workspaces.compare, workspaces.scores),
    *(graphs.graph, graphs.paths, graphs.embed),
    *(inspection.show, inspection.explain, inspection.browse),
    *(models.train, models.evaluate, models.predict, models.search, models.export),
):
    app.command()(command)


def main() -> None:
    with reporting():
        app()
