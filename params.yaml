# The demo preset: small, model-labelled data that ships with argkg. Its scores show only that the
# pipeline works. `make open` and `make paper` switch presets; docs/params.md explains each key.

sources:
  conceptnet: {role: commonsense, format: conceptnet, path: pipeline/demo/conceptnet.csv, licence: MIT}
  dbpedia: {role: entities, format: ntriples, path: pipeline/demo/dbpedia, licence: MIT}
  wordnet: {role: lexicon, format: wordnet, path: pipeline/demo/wordnet, licence: MIT}
  debates: {role: corpus, format: debatepedia, path: pipeline/demo/debates, licence: MIT}
  sentences: {role: corpus, format: ukp, path: pipeline/demo/sentences, licence: MIT}
  minilm:
    role: vectors
    format: encoder
    path: data/remote
    model: sentence-transformers/all-MiniLM-L6-v2
    licence: Apache-2.0

graphs:
  commonsense: {drop_relations: []}
  entities: {drop_relations: []}

vectors: [minilm]

corpora:
  debates: {source: debates, task: pairs}
  sentences: {source: sentences, task: stance}

transe:
  entities: {dim: 32, epochs: 100, batch_size: 128, negatives: 32}

topics:
  sentences: {graph: entities, vectors: minilm}

knowledge:
  debates: {corpus: debates, graph: commonsense}

concepts: {lemmatiser: simplemma, max_words: 4}

paths: {ranker: closeness, damping: 0.85, top_concepts: 5, max_hops: 4, top_k: 3}

completion:
  commonsense:
    graph: commonsense
    vectors: minilm
    hidden: 64
    training: {epochs: 40, patience: 15, batch_size: 32, learning_rate: 0.002}

enrich:
  debates: {corpus: debates, completion: commonsense, top_concepts: 10, top_edges: 10, threshold: 0.9}

lexical: [debates]

experiments:
  ark:
    corpus: debates
    inputs: {vectors: minilm, paths: none, enrich: debates, lexical: debates, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk]}
    training: {epochs: 30, patience: 10, batch_size: 16, learning_rate: 0.001}
    seeds: [0]
  tacam-we:
    corpus: sentences
    inputs: {vectors: minilm, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 30, patience: 10, batch_size: 16, learning_rate: 0.001}
    seeds: [0]
  tacam-kg:
    corpus: sentences
    inputs: {vectors: minilm, paths: none, enrich: none, lexical: none, topics: sentences}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 30, patience: 10, batch_size: 16, learning_rate: 0.001}
    seeds: [0]
  tacam-bert:
    corpus: sentences
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: sentence-transformers/all-MiniLM-L6-v2, dropout: 0.1}
    training: {epochs: 6, batch_size: 16, learning_rate: 0.0001, warmup: 0.1, clip: 1.0}
    seeds: [0]

dask: {scheduler: null, workers: null, shard_size: 256}
