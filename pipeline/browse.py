"""A local page for a cache: search its pairs, see one drawn, and try a new one."""

import logging
import socket
import threading
from functools import cache as remembered
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from flask import Flask, Response, abort, request
from werkzeug.serving import BaseWSGIServer, make_server

from kg import store
from kg.errors import InputError
from pipeline import render
from pipeline.cache import Cache, Query
from pipeline.drawing import picture
from pipeline.explain import Explainer
from pipeline.report.results import verdicts

HOST = "127.0.0.1"
PAGE_ROWS = 25
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def application(cache: Cache, explainer: Explainer) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Another site's name that resolves to this machine gets no answer.
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    experiments, table, explaining = cache.predictions(), cache.table, threading.Lock()
    labels = sorted(table["label"].unique().to_pylist()) if "label" in table.column_names else []

    @remembered
    def judged(experiment: str) -> pd.DataFrame:
        if experiment not in experiments:
            abort(404)
        return verdicts(store.read_table(experiments[experiment]).to_pandas())

    def page(template: str, **values: object) -> str:
        return render.page(template, name=str(cache.file), given=request.args, **values)

    @app.get("/")
    def pairs() -> str:
        given = {name: text.strip() for name, text in request.args.items() if text.strip()}
        places = cache.find(Query(**{name: given.get(name) for name in Query.__annotations__}))
        experiment = given.get("model", next(iter(experiments), None))
        predicted = judged(experiment) if experiment else None
        if predicted is not None and "mistakes" in given:
            places = np.intersect1d(places, predicted.index[~predicted["right"]])
        start = max(0, request.args.get("start", 0, type=int))
        shown = places[start : start + PAGE_ROWS]
        steps = {"Previous": start - PAGE_ROWS, "Next": start + PAGE_ROWS}
        return page(
            "pairs.html",
            rows=list(zip(shown, cache.rows(shown), strict=True)),
            count=len(places),
            start=start,
            links={
                word: f"?{urlencode(given | {'start': at})}"
                for word, at in steps.items()
                if 0 <= at < len(places)
            },
            labels=labels,
            experiments=experiments,
            predicted=predicted,
        )

    @app.get("/pair/<int:place>")
    def pair(place: int) -> str:
        if place >= len(table):
            abort(404)
        [row] = cache.rows(np.array([place]))
        said = {
            name: judged(name).loc[place] for name in experiments if place in judged(name).index
        }
        return page("pair.html", row=row, picture=picture(row, cache.graph), said=said)

    @app.get("/new")
    def new() -> str:
        with explaining:
            row = explainer(request.args.get("source", ""), request.args.get("target", ""))
        drawn = picture(row, explainer.shown_graph or cache.graph)
        return page("pair.html", row=row, picture=drawn, said={})

    @app.errorhandler(InputError)
    def mistake(error: InputError) -> tuple[str, int]:
        return page("browser.html", error=str(error)), 400

    @app.after_request
    def confined(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY
        return response

    return app


def server(app: Flask, port: int) -> BaseWSGIServer:
    """On loopback only. Port 0 takes a free one."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with socket.create_server((HOST, port)) as listening:
        return make_server(HOST, port, app, threaded=True, fd=listening.fileno())
