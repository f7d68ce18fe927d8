# Each stage is one module of pipeline/stages and one section of params.yaml.
# DVC does not follow imports, so a stage lists its code; tests/test_layout.py keeps the lists true.
vars:
  # Sections that params.yaml may leave out.
  - features: {}
    transfer: {}
    agreement: {}

stages:
  # Refuses bad params first. A change of params leaves its outputs as they are: it reruns nothing.
  check:
    cmd: python -m pipeline.stages check
    params: [params.yaml: null]
    deps: [
      # code
      pipeline/stages/check.py, kg/errors.py, kg/files.py, kg/hub.py, kg/own.py, kg/packages.py,
      kg/settings.py, kg/store.py, kg/tables.py, models/settings.py, pipeline/corpora/readers.py,
      pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/available.py,
      pipeline/params/data.py, pipeline/params/models.py, pipeline/params/whole.py,
      pipeline/sources.py,
      ]
    outs:
      - data/checked
      - data/remote
      - data/vectors/none
      - data/paths/none
      - data/enrich/none
      - data/lexical/none
      - data/topics/none
      - data/runs/none
      # A digest of each ranker's and system's own code; and links to that code, which rerun check.
      - data/code
      - data/watched: {cache: false}

  # Writes a record of a source's files and checksums; downloads wait in data/downloads.
  fetch:
    foreach: ${sources}
    do:
      cmd: python -m pipeline.stages fetch ${key}
      params: ["sources.${key}"]
      deps: [
        data/checked, "${item.path}",
        # code
        pipeline/stages/fetch.py, kg/errors.py, kg/settings.py, kg/store.py, pipeline/download.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/sources.py,
        ]
      outs:
        - data/sources/${item.role}/${key}.json: {cache: false}

  # Joins the sources whose role is this graph's name.
  graph:
    foreach: ${graphs}
    do:
      cmd: python -m pipeline.stages graph ${key}
      params: ["graphs.${key}"]
      deps: [
        "data/sources/${key}",
        # code
        pipeline/stages/graph.py, kg/build.py, kg/dumps.py, kg/errors.py, kg/files.py, kg/formats,
        kg/graph.py, kg/packages.py, kg/settings.py, kg/spill.py, kg/store.py, kg/tables.py,
        kg/wordnet.py, pipeline/layout.py, pipeline/params/__init__.py, pipeline/resume.py,
        pipeline/sources.py,
        ]
      outs:
        - data/graph/${key}: {cache: false}

  # Word vectors.
  vectors:
    foreach: ${vectors}
    do:
      cmd: python -m pipeline.stages vectors ${item}
      deps: [
        "data/sources/vectors/${item}.json",
        # code
        pipeline/stages/vectors.py, kg/errors.py, kg/files.py, kg/hub.py, kg/settings.py,
        kg/store.py, models/encoders.py, models/vector_formats.py, pipeline/layout.py,
        pipeline/sources.py,
        ]
      outs:
        - data/vectors/${item}

  # Texts, labels, splits and tokens.
  corpus:
    foreach: ${corpora}
    do:
      cmd: python -m pipeline.stages corpus ${key}
      params: ["corpora.${key}"]
      deps: [
        "data/sources/corpus/${item.source}.json",
        # code
        pipeline/stages/corpus.py, kg/errors.py, kg/files.py, kg/hub.py, kg/settings.py,
        kg/store.py, kg/tables.py, kg/text.py, models/settings.py, pipeline/corpora/labels.py,
        pipeline/corpora/readers.py, pipeline/corpora/table.py, pipeline/layout.py,
        pipeline/params/__init__.py, pipeline/params/data.py, pipeline/sources.py,
        ]
      outs:
        - data/corpus/${key}

  # Train on one corpus, test on another.
  transfer:
    foreach: ${transfer}
    do:
      cmd: python -m pipeline.stages transfer ${key}
      params: ["transfer.${key}"]
      deps: [
        "data/corpus/${item.train}", "data/corpus/${item.test}",
        # code
        pipeline/stages/transfer.py, kg/errors.py, kg/files.py, kg/hub.py, kg/settings.py,
        kg/store.py, kg/tables.py, kg/text.py, models/settings.py, pipeline/corpora/labels.py,
        pipeline/corpora/readers.py, pipeline/corpora/table.py, pipeline/layout.py,
        pipeline/params/__init__.py, pipeline/params/data.py,
        ]
      outs:
        - data/corpus/${key}

  # Frozen features of ELMo or an encoder for a corpus's units, beside word vectors for its paths.
  features:
    foreach: ${features}
    do:
      cmd: python -m pipeline.stages features ${key}
      deps: [
        "data/sources/vectors/${item.source}.json", "data/corpus/${item.corpus}",
        "data/vectors/${item.vectors}",
        # code
        pipeline/stages/features.py, kg/errors.py, kg/hub.py, kg/settings.py, kg/store.py,
        kg/tensors.py, models/elmo.py, models/encoders.py, models/features.py, models/vectors.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/sources.py,
        ]
      outs:
        - data/vectors/${key}

  # TACAM §4.2: entity vectors.
  transe:
    foreach: ${transe}
    do:
      cmd: python -m pipeline.stages transe ${key}
      params: ["transe.${key}"]
      deps: [
        "data/graph/${key}",
        # code
        pipeline/stages/transe.py, kg/errors.py, kg/graph.py, kg/packages.py, kg/settings.py,
        kg/store.py, kg/tensors.py, kg/transe.py, pipeline/layout.py, pipeline/params/__init__.py,
        pipeline/resume.py,
        ]
      outs:
        - data/transe/${key}
        - data/runs/transe/${key}

  # TACAM §4.1.1: topics as entities.
  topics:
    foreach: ${topics}
    do:
      cmd: python -m pipeline.stages topics ${key}
      params: ["topics.${key}"]
      deps: [
        "data/corpus/${key}", "data/graph/${item.graph}", "data/transe/${item.graph}",
        "data/vectors/${item.vectors}",
        # code
        pipeline/stages/topics.py, kg/entities.py, kg/errors.py, kg/graph.py, kg/settings.py,
        kg/store.py, models/vectors.py, pipeline/layout.py, pipeline/params/__init__.py,
        pipeline/params/data.py,
        ]
      outs:
        - data/topics/${key}

  # ARK §3.2: each unit's concepts,
  concepts:
    foreach: ${knowledge}
    do:
      cmd: python -m pipeline.stages concepts ${key}
      params: [concepts]
      deps: [
        "data/corpus/${item.corpus}", "data/graph/${item.graph}",
        # code
        pipeline/stages/concepts.py, kg/errors.py, kg/graph.py, kg/linking.py, kg/packages.py,
        kg/settings.py, kg/store.py, kg/text.py, pipeline/cluster.py, pipeline/knowledge.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/resume.py, pipeline/shards.py,
        ]
      outs:
        - data/concepts/${key}

  # each pair's subgraph,
  subgraphs:
    foreach: ${knowledge}
    do:
      cmd: python -m pipeline.stages subgraphs ${key}
      deps: [
        "data/concepts/${key}", "data/graph/${item.graph}",
        # code
        pipeline/stages/subgraphs.py, kg/errors.py, kg/graph.py, kg/packages.py, kg/paths/balls.py,
        kg/paths/subgraphs.py, kg/settings.py, kg/store.py, pipeline/cluster.py,
        pipeline/knowledge.py, pipeline/layout.py, pipeline/params/__init__.py,
        pipeline/params/data.py, pipeline/resume.py, pipeline/shards.py,
        ]
      outs:
        - data/subgraphs/${key}

  # and its concepts' ranks and selected paths (SKP).
  paths:
    foreach: ${knowledge}
    do:
      cmd: python -m pipeline.stages paths ${key}
      params: [paths, "knowledge.${key}"]
      deps: [
        "data/subgraphs/${key}", "data/graph/${item.graph}", "data/code/paths/${key}",
        # code
        pipeline/stages/paths.py, kg/errors.py, kg/graph.py, kg/hub.py, kg/own.py, kg/packages.py,
        kg/paths/balls.py, kg/paths/centrality.py, kg/paths/meanings.py, kg/paths/rankers.py,
        kg/paths/relevance.py, kg/paths/schema.py, kg/paths/selection.py, kg/paths/subgraph.py,
        kg/paths/subgraphs.py, kg/paths/walks.py, kg/settings.py, kg/store.py, pipeline/cluster.py,
        pipeline/knowledge.py, pipeline/layout.py, pipeline/params/__init__.py,
        pipeline/params/data.py, pipeline/resume.py, pipeline/shards.py,
        ]
      outs:
        - data/paths/${key}

  # How often those paths bring up what people added to explain the pairs.
  agreement:
    foreach: ${agreement}
    do:
      cmd: python -m pipeline.stages agreement ${key}
      params: ["agreement.${key}"]
      deps: [
        "data/paths/${key}", "data/corpus/${item.corpus}",
        # code
        pipeline/stages/agreement.py, kg/errors.py, kg/files.py, kg/graph.py, kg/hub.py,
        kg/linking.py, kg/own.py, kg/packages.py, kg/paths/agreement.py, kg/paths/balls.py,
        kg/paths/centrality.py, kg/paths/meanings.py, kg/paths/rankers.py, kg/paths/relevance.py,
        kg/paths/schema.py, kg/paths/selection.py, kg/paths/subgraph.py, kg/paths/subgraphs.py,
        kg/paths/walks.py, kg/settings.py, kg/store.py, kg/tables.py, kg/text.py,
        models/settings.py, pipeline/cluster.py, pipeline/corpora/labels.py,
        pipeline/corpora/readers.py, pipeline/corpora/table.py, pipeline/extract.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/resume.py, pipeline/shards.py,
        ]
      outs:
        - data/runs/agreement/${key}

  # ARK §3.3: the relation classifier,
  completion:
    foreach: ${completion}
    do:
      cmd: python -m pipeline.stages completion ${key}
      params: ["completion.${key}"]
      deps: [
        "data/graph/${item.graph}", "data/vectors/${item.vectors}", data/sources/lexicon,
        # code
        pipeline/stages/completion.py, kg/errors.py, kg/files.py, kg/graph.py, kg/hub.py,
        kg/lexicon.py, kg/packages.py, kg/settings.py, kg/store.py, kg/tensors.py, kg/wordnet.py,
        models/bootstrap.py, models/completion.py, models/completion_training.py,
        models/examples.py, models/layers.py, models/metrics.py, models/network.py,
        models/settings.py, models/trainer.py, models/vectors.py, models/words.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/params/models.py, pipeline/resume.py, pipeline/sources.py,
        ]
      outs:
        - data/completion/${key}
        - data/runs/completion/${key}

  # the knowledge that it predicts (SKP*, EK),
  enrich:
    foreach: ${enrich}
    do:
      cmd: python -m pipeline.stages enrich ${key}
      params: ["enrich.${key}"]
      deps: [
        "data/paths/${key}", "data/corpus/${item.corpus}", "data/completion/${item.completion}",
        data/sources/lexicon,
        # code
        pipeline/stages/enrich.py, kg/enrich.py, kg/errors.py, kg/files.py, kg/graph.py, kg/hub.py,
        kg/lexicon.py, kg/paths/schema.py, kg/settings.py, kg/store.py, kg/tensors.py,
        kg/wordnet.py, models/completion.py, models/examples.py, models/layers.py,
        models/network.py, models/settings.py, models/vectors.py, models/words.py,
        pipeline/layout.py, pipeline/params/__init__.py, pipeline/params/data.py,
        pipeline/sources.py,
        ]
      outs:
        - data/enrich/${key}

  # and lexical knowledge (LK).
  lexical:
    foreach: ${lexical}
    do:
      cmd: python -m pipeline.stages lexical ${item}
      params: [concepts]
      deps: [
        "data/corpus/${item}", data/sources/lexicon,
        # code
        pipeline/stages/lexical.py, kg/errors.py, kg/files.py, kg/lexical.py, kg/lexicon.py,
        kg/settings.py, kg/store.py, kg/text.py, kg/wordnet.py, pipeline/layout.py,
        pipeline/params/__init__.py, pipeline/sources.py,
        ]
      outs:
        - data/lexical/${item}

  # TACAM or ARK.
  train:
    foreach: ${experiments}
    do:
      cmd: python -m pipeline.stages train ${key}
      params: ["experiments.${key}"]
      deps: [
        "data/corpus/${item.corpus}", "data/vectors/${item.inputs.vectors}",
        "data/paths/${item.inputs.paths}", "data/enrich/${item.inputs.enrich}",
        "data/lexical/${item.inputs.lexical}", "data/topics/${item.inputs.topics}",
        "data/code/train/${key}",
        # code
        pipeline/stages/train.py, kg/errors.py, kg/hub.py, kg/own.py, kg/packages.py,
        kg/settings.py, kg/store.py, kg/tensors.py, models/ark.py, models/baselines.py,
        models/bootstrap.py, models/classifier.py, models/elmo.py, models/encoders.py,
        models/examples.py, models/features.py, models/frozen.py, models/inference.py,
        models/layers.py, models/metrics.py, models/network.py, models/settings.py, models/tacam.py,
        models/trainer.py, models/vectors.py, models/words.py, pipeline/cluster.py,
        pipeline/examples.py, pipeline/experiment.py, pipeline/folds.py, pipeline/layout.py,
        pipeline/params/__init__.py, pipeline/params/data.py, pipeline/params/models.py,
        pipeline/resume.py, pipeline/sources.py,
        ]
      outs:
        - data/train/${key}
        - data/runs/train/${key}

  # For `dvc metrics` and `dvc plots`, and the page data/report/index.html.
  report:
    cmd: python -m pipeline.stages report
    params: [experiments, completion, transe, topics]
    deps: [
      data/runs, data/topics, pipeline/templates/base.html, pipeline/templates/report.html,
      # code
      pipeline/stages/report.py, kg/errors.py, kg/hub.py, kg/settings.py, kg/store.py,
      models/bootstrap.py, models/examples.py, models/settings.py, pipeline/layout.py,
      pipeline/params/__init__.py, pipeline/params/data.py, pipeline/params/models.py,
      pipeline/render.py, pipeline/report/page.py, pipeline/report/published.py,
      pipeline/report/results.py, pipeline/report/tables.py, pipeline/sheets.py,
      ]
    outs:
      - reports: {cache: false}
      - data/report: {cache: false}

metrics:
  - reports/metrics.json

plots:
  - reports/learning: {x: epoch, y: dev_f1}
  - reports/transe: {x: epoch, y: loss}
  - reports/confusion: {template: confusion, x: prediction, y: label}
