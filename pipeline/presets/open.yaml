# The open preset: full graphs and a corpus that anyone may download. docs/params.md explains each
# key, and docs/pipeline.md estimates the disk and time that it needs.

# `path: data/remote` means a download; set it to a file or folder to read a local copy instead.
# An empty sha256 is recorded in checksums.json at the first download, and checked from then on.
sources:
  conceptnet:
    role: commonsense
    format: conceptnet
    path: data/remote
    licence: CC BY-SA 4.0
    files:
      - urls: [https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz]
        sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e
  dbpedia:
    role: entities
    format: ntriples
    path: data/remote
    licence: CC BY-SA 3.0
    files:
      - urls: [https://downloads.dbpedia.org/2016-10/core-i18n/en/mappingbased_objects_en.ttl.bz2]
        sha256: ""
      - urls: [https://downloads.dbpedia.org/2016-10/core-i18n/en/article_categories_en.ttl.bz2]
        sha256: ""
      - urls: [https://downloads.dbpedia.org/2016-10/core-i18n/en/skos_categories_en.ttl.bz2]
        sha256: ""
      - urls: [https://downloads.dbpedia.org/2016-10/core-i18n/en/transitive_redirects_en.ttl.bz2]
        sha256: ""
  wordnet:
    role: lexicon
    format: wordnet
    path: data/remote
    licence: Princeton's WordNet licence
    files:
      - urls: [https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip]
        sha256: ""
  glove:
    role: vectors
    format: glove
    path: data/remote
    member: glove.6B.300d.txt
    licence: PDDL 1.0
    files:
      - urls:
          - https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip
          - https://nlp.stanford.edu/data/glove.6B.zip
        sha256: ""
  debatepedia:
    role: corpus
    format: debatepedia
    path: data/remote
    licence: none stated (Paul et al. 2020)
    files:
      - urls: [https://raw.githubusercontent.com/SayanPal27/CIARAM---Class-Imbalance-Aware-Relational-Argument-Mining-Framework/c257734d6a1b96b410078396af6cd2ecc1b6cb5c/datasets/debate/debate_train.json]
        sha256: eaed708a34257bd12a704b7a4eb459e351f19f175bc4fba4c99b458a67b370bd
      - urls: [https://raw.githubusercontent.com/SayanPal27/CIARAM---Class-Imbalance-Aware-Relational-Argument-Mining-Framework/c257734d6a1b96b410078396af6cd2ecc1b6cb5c/datasets/debate/debate_dev.json]
        sha256: 92d32cd39a785f46e46ac18ed60fa0d5a40795f8bdde24cf80ee6c449f1d3644
      - urls: [https://raw.githubusercontent.com/SayanPal27/CIARAM---Class-Imbalance-Aware-Relational-Argument-Mining-Framework/c257734d6a1b96b410078396af6cd2ecc1b6cb5c/datasets/debate/debate_test.json]
        sha256: c1167137b9a5cb3fc611e21619fa6ae7adfa77ff517fee06b6c5f7304efa5f83
  explagraphs:
    role: corpus
    format: explagraphs
    path: data/remote
    licence: MIT (Saha et al. 2021)
    files:
      - urls: [https://raw.githubusercontent.com/swarnaHub/ExplaGraphs/67ecab19d9a13ab91e09e99bd94e0480b705c1b7/data/dev.tsv]
        sha256: ""

graphs:
  commonsense: {drop_relations: []}
  entities: {drop_relations: []}

vectors: [glove]

corpora:
  debatepedia: {source: debatepedia, task: pairs}
  debatepedia-stance: {source: debatepedia, task: stance}
  explagraphs: {source: explagraphs, task: pairs}

transe:
  entities: {dim: 100, epochs: 10, batch_size: 8192, negatives: 64}

topics:
  debatepedia-stance: {graph: entities, vectors: glove}

knowledge:
  debatepedia: {corpus: debatepedia, graph: commonsense}
  debatepedia-closeness: {corpus: debatepedia, graph: commonsense, paths: {ranker: closeness}}
  explagraphs-closeness: {corpus: explagraphs, graph: commonsense, paths: {ranker: closeness}}
  explagraphs-relevance: {corpus: explagraphs, graph: commonsense}

# How often each ranker's paths bring up what people added to explain a pair.
agreement:
  explagraphs-closeness: {corpus: explagraphs, split: dev}
  explagraphs-relevance: {corpus: explagraphs, split: dev}

concepts: {lemmatiser: simplemma, max_words: 4}

paths: {ranker: relevance, damping: 0.85, top_concepts: 5, max_hops: 4, top_k: 3}

completion:
  commonsense:
    graph: commonsense
    vectors: glove
    hidden: 256
    training: {epochs: 30, patience: 3, batch_size: 256, learning_rate: 0.002}

enrich:
  debatepedia: {corpus: debatepedia, completion: commonsense, top_concepts: 10, top_edges: 10, threshold: 0.9}
  debatepedia-closeness: {corpus: debatepedia, completion: commonsense, top_concepts: 10, top_edges: 10, threshold: 0.9}

lexical: [debatepedia]

experiments:
  # The models to use.
  ark-nli:
    corpus: debatepedia
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  tacam-nli:
    corpus: debatepedia-stance
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1, hypothesis: "{topic}"}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  # The papers' systems.
  ark:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: debatepedia-closeness, lexical: debatepedia, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk], hidden: 100, l2: 0.01}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0]
  tacam-we:
    corpus: debatepedia-stance
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0]
  tacam-kg:
    corpus: debatepedia-stance
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: debatepedia-stance}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0]
  tacam-bert:
    corpus: debatepedia-stance
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: sentence-transformers/all-MiniLM-L6-v2, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.0001, warmup: 0.1, clip: 1.0}
    seeds: [0]

dask: {scheduler: null, workers: null, shard_size: 256}
