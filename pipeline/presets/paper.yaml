# The paper preset: both papers' data and settings. Two corpora are handed out by their owners, and
# what is made from them holds their text: keep data/ off public remotes.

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
  word2vec:
    role: vectors
    format: word2vec
    path: data/remote
    licence: see https://code.google.com/archive/p/word2vec/
    files:
      - urls: [https://github.com/RaRe-Technologies/gensim-data/releases/download/word2vec-google-news-300/word2vec-google-news-300.gz]
        sha256: ""
  elmo:
    role: vectors
    format: elmo
    path: data/remote
    licence: Apache-2.0
    files:
      - urls: [https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway_weights.hdf5]
        sha256: ""
      - urls: [https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway_options.json]
        sha256: ""
  ukp:
    role: corpus
    format: ukp
    path: data/handed-out/ukp  # the eight TSV files, with their sentences
    ask: https://tudatalib.ulb.tu-darmstadt.de/handle/tudatalib/2345
    licence: research use, no passing on
  essays:
    role: corpus
    format: essays
    path: data/handed-out/ArgumentAnnotatedEssays-2.0.zip
    ask: https://tudatalib.ulb.tu-darmstadt.de/handle/tudatalib/2422
    licence: research use, no passing on
    files:
      - name: ArgumentAnnotatedEssays-2.0.zip
        sha256: 7d592ccdebfcce580b2d3d9bb53c93da691cbb3ac2741e8d403a7d1599e60de7

graphs:
  commonsense: {drop_relations: []}
  entities: {drop_relations: []}

vectors: [glove, word2vec]

corpora:
  debatepedia: {source: debatepedia, task: pairs}
  essays: {source: essays, task: pairs}
  ukp: {source: ukp, task: stance}

# Units are read as ELMo's features, and paths as GloVe's vectors.
features:
  debatepedia-elmo: {source: elmo, corpus: debatepedia, vectors: glove}
  essays-elmo: {source: elmo, corpus: essays, vectors: glove}

transe:
  entities: {dim: 100, epochs: 10, batch_size: 8192, negatives: 64}

topics:
  ukp: {graph: entities, vectors: word2vec}

knowledge:
  debatepedia: {corpus: debatepedia, graph: commonsense}
  essays: {corpus: essays, graph: commonsense}
  # The ablation's random paths, and the paths whose relations KOB2019 counts.
  debatepedia-random: {corpus: debatepedia, graph: commonsense, paths: {ranker: random}}
  essays-random: {corpus: essays, graph: commonsense, paths: {ranker: random}}
  debatepedia-many: {corpus: debatepedia, graph: commonsense, paths: {ranker: random, top_k: 50}}
  essays-many: {corpus: essays, graph: commonsense, paths: {ranker: random, top_k: 50}}
  debatepedia-relevance: {corpus: debatepedia, graph: commonsense, paths: {ranker: relevance}}

concepts: {lemmatiser: simplemma, max_words: 4}

paths: {ranker: closeness, damping: 0.85, top_concepts: 5, max_hops: 4, top_k: 3}

completion:
  commonsense:
    graph: commonsense
    vectors: glove
    hidden: 256
    training: {epochs: 30, patience: 3, batch_size: 256, learning_rate: 0.002}
  # Beyond the paper: a falling rate, and thresholds from dev
  strict:
    graph: commonsense
    vectors: glove
    hidden: 256
    max_random_pairs: 4.5
    training: {epochs: 8, batch_size: 256, learning_rate: 0.003, warmup: 0.05}

enrich:
  debatepedia: {corpus: debatepedia, completion: commonsense, top_concepts: 10, top_edges: 10, threshold: 0.9}
  essays: {corpus: essays, completion: commonsense, top_concepts: 10, top_edges: 10, threshold: 0.9}

lexical: [debatepedia, essays]

# One entry for each cell of the papers' tables. `dvc repro train@NAME` runs one of them.
experiments:
  # ARK, Table 1a: Debatepedia
  debatepedia-random:
    corpus: debatepedia
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Random}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-svm:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: SVM}
    seeds: [0]
  debatepedia-svm-cn:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: debatepedia, lexical: none, topics: none}
    model: {system: SVM, knowledge: [skp*, ek]}
    seeds: [0]
  debatepedia-svm-cwn:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: debatepedia, lexical: debatepedia, topics: none}
    model: {system: SVM, knowledge: [skp*, ek, lk]}
    seeds: [0]
  debatepedia-bilstm:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-kob:
    corpus: debatepedia
    inputs: {vectors: glove, paths: debatepedia-many, enrich: none, lexical: none, topics: none}
    model: {system: KOB2019, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-bi-att:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Bi-ATT}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-wn:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: none, lexical: debatepedia, topics: none}
    model: {system: ARK, knowledge: [lk]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-cn:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: debatepedia, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp*, ek]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-cwn:
    corpus: debatepedia
    inputs: {vectors: glove, paths: none, enrich: debatepedia, lexical: debatepedia, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-kob-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: debatepedia-many, enrich: none, lexical: none, topics: none}
    model: {system: KOB2019, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-bi-att-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Bi-ATT}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-wn-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: none, enrich: none, lexical: debatepedia, topics: none}
    model: {system: ARK, knowledge: [lk]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-cn-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: none, enrich: debatepedia, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp*, ek]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-cwn-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: none, enrich: debatepedia, lexical: debatepedia, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  # ARK, Table 1b: Debatepedia
  debatepedia-ark-random-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: debatepedia-random, enrich: none, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-skp-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: debatepedia, enrich: none, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  debatepedia-ark-ek-elmo:
    corpus: debatepedia
    inputs: {vectors: debatepedia-elmo, paths: none, enrich: debatepedia, lexical: none, topics: none}
    model: {system: ARK, knowledge: [ek]}
    training: {epochs: 30, patience: 10, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  # ARK, Table 1a: Student Essays
  essays-random:
    corpus: essays
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Random}
    seeds: [0, 1, 2, 3, 4]
  essays-svm:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: SVM}
    seeds: [0]
  essays-svm-cn:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: essays, lexical: none, topics: none}
    model: {system: SVM, knowledge: [skp*, ek]}
    seeds: [0]
  essays-svm-cwn:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: essays, lexical: essays, topics: none}
    model: {system: SVM, knowledge: [skp*, ek, lk]}
    seeds: [0]
  essays-bilstm:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-kob:
    corpus: essays
    inputs: {vectors: glove, paths: essays-many, enrich: none, lexical: none, topics: none}
    model: {system: KOB2019, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-bi-att:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Bi-ATT}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-wn:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: none, lexical: essays, topics: none}
    model: {system: ARK, knowledge: [lk]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-cn:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: essays, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp*, ek]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-cwn:
    corpus: essays
    inputs: {vectors: glove, paths: none, enrich: essays, lexical: essays, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-kob-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: essays-many, enrich: none, lexical: none, topics: none}
    model: {system: KOB2019, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-bi-att-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: Bi-ATT}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-wn-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: none, enrich: none, lexical: essays, topics: none}
    model: {system: ARK, knowledge: [lk]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-cn-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: none, enrich: essays, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp*, ek]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-cwn-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: none, enrich: essays, lexical: essays, topics: none}
    model: {system: ARK, knowledge: [skp*, ek, lk]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  # ARK, Table 1b: Student Essays
  essays-ark-random-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: essays-random, enrich: none, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-skp-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: essays, enrich: none, lexical: none, topics: none}
    model: {system: ARK, knowledge: [skp]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  essays-ark-ek-elmo:
    corpus: essays
    inputs: {vectors: essays-elmo, paths: none, enrich: essays, lexical: none, topics: none}
    model: {system: ARK, knowledge: [ek]}
    training: {epochs: 30, patience: 10, batch_size: 8, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4]
  # TACAM, Table 2: cross-topic, three classes
  cross3-bilstm:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-biclstm:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-we-concat:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-we-add:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-we-hadamard:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-kg-concat:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-kg-add:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-kg-hadamard:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-kg-shuffled:
    corpus: ukp
    test_topics: all
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat, shuffle_entities: true}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-cam-bert:
    corpus: ukp
    test_topics: all
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-bert:
    corpus: ukp
    test_topics: all
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-cam-bert-large:
    corpus: ukp
    test_topics: all
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-large-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross3-tacam-bert-large:
    corpus: ukp
    test_topics: all
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-large-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # TACAM, Table 2: cross-topic, two classes
  cross2-bilstm:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-biclstm:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-we-concat:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-we-add:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-we-hadamard:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-kg-concat:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-kg-add:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-kg-hadamard:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-kg-shuffled:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat, shuffle_entities: true}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-cam-bert:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-bert:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-cam-bert-large:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-large-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  cross2-tacam-bert-large:
    corpus: ukp
    test_topics: all
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-large-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # TACAM, Table 1: in-topic, three classes
  in3-bilstm:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-biclstm:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-we-concat:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-we-add:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-we-hadamard:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-kg-concat:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-kg-add:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-kg-hadamard:
    corpus: ukp
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-cam-bert:
    corpus: ukp
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in3-tacam-bert:
    corpus: ukp
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # TACAM, Table 1: in-topic, two classes
  in2-bilstm:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-biclstm:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-we-concat:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-we-add:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-we-hadamard:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-WE, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-kg-concat:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: concat}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-kg-add:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: add}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-kg-hadamard:
    corpus: ukp
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: ukp}
    model: {system: TACAM-KG, aggregation: hadamard}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-cam-bert:
    corpus: ukp
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  in2-tacam-bert:
    corpus: ukp
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # TACAM, Table 4: topic-dependent, three classes
  dependent3-bilstm:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent3-biclstm:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent3-cam-bert:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent3-tacam-bert:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # TACAM, Table 4: topic-dependent, two classes
  dependent2-bilstm:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent2-biclstm:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    two_classes: true
    inputs: {vectors: word2vec, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: BiCLSTM}
    training: {epochs: 20, patience: 4, batch_size: 32, learning_rate: 0.001}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent2-cam-bert:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: CAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  dependent2-tacam-bert:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    two_classes: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-BERT, encoder: google-bert/bert-base-uncased, dropout: 0.1}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00002, warmup: 0.1, clip: 1.0}
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  # Beyond the papers: models that start from an inference model
  debatepedia-ark-nli:
    corpus: debatepedia
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0, 1, 2]
  essays-ark-nli:
    corpus: essays
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0, 1, 2]
  cross3-tacam-nli:
    corpus: ukp
    test_topics: all
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  dependent3-tacam-nli:
    corpus: ukp
    test_topics: all
    topic_dependent: true
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: TACAM-NLI, encoder: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli, top_layers: 6, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  # What paths add to a small inference model
  debatepedia-small-nli:
    corpus: debatepedia
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-small-nli-random:
    corpus: debatepedia
    inputs: {vectors: none, paths: debatepedia-random, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-small-nli-closeness:
    corpus: debatepedia
    inputs: {vectors: none, paths: debatepedia, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-small-nli-relevance:
    corpus: debatepedia
    inputs: {vectors: none, paths: debatepedia-relevance, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  # The same with a tenth of the training rows
  debatepedia-tenth-nli:
    corpus: debatepedia
    train_share: 0.1
    inputs: {vectors: none, paths: none, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1}
    training: {epochs: 2, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-tenth-nli-random:
    corpus: debatepedia
    train_share: 0.1
    inputs: {vectors: none, paths: debatepedia-random, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 2, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-tenth-nli-closeness:
    corpus: debatepedia
    train_share: 0.1
    inputs: {vectors: none, paths: debatepedia, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 2, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]
  debatepedia-tenth-nli-relevance:
    corpus: debatepedia
    train_share: 0.1
    inputs: {vectors: none, paths: debatepedia-relevance, enrich: none, lexical: none, topics: none}
    model: {system: ARK-NLI, encoder: cross-encoder/nli-deberta-v3-xsmall, dropout: 0.1, knowledge: [skp]}
    training: {epochs: 2, batch_size: 16, learning_rate: 0.00004, warmup: 0.1, clip: 1.0, thresholds: true}
    seeds: [0]

dask: {scheduler: null, workers: null, shard_size: 256}
