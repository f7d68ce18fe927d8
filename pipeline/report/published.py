"""The papers' figures, from 0 to 100, as printed."""

# ARK's Tables 1a and 1b: precision, recall and F1 on the essays, then on Debatepedia.
_ARK = {
    ("Random", ""): (49.68, 49.66, 49.65, 50.04, 50.03, 50.01),
    ("BiLSTM", "static"): (53.53, 52.89, 53.13, 55.67, 55.68, 55.63),
    ("KOB2019", "static"): (52.79, 51.85, 52.05, 58.06, 57.75, 57.04),
    ("KOB2019", "contextual"): (55.72, 53.16, 54.37, 59.16, 59.17, 59.11),
    ("SVM", "static"): (54.11, 52.59, 52.95, 54.73, 54.71, 54.52),
    ("SVM+CN", "static"): (54.11, 54.23, 54.17, 56.12, 56.00, 55.58),
    ("SVM+CWN", "static"): (55.80, 56.38, 56.06, 56.60, 56.57, 56.37),
    ("Bi-ATT", "static"): (54.46, 53.31, 53.70, 56.20, 56.19, 56.18),
    ("ARK+WN", "static"): (57.68, 55.71, 56.44, 57.49, 57.48, 57.48),
    ("ARK+CN", "static"): (57.64, 57.71, 57.67, 57.38, 57.25, 57.31),
    ("ARK+CWN", "static"): (60.70, 55.55, 58.03, 58.78, 58.43, 58.60),
    ("Bi-ATT", "contextual"): (56.44, 54.77, 55.16, 59.10, 59.08, 59.09),
    ("ARK+WN", "contextual"): (57.13, 56.26, 56.69, 63.00, 62.70, 62.85),
    ("ARK+CN", "contextual"): (59.13, 58.68, 58.89, 63.64, 63.45, 63.50),
    ("ARK+CWN", "contextual"): (63.43, 55.90, 59.43, 63.72, 63.65, 63.69),
    ("ARK+random paths", "contextual"): (56.73, 57.80, 57.16, 60.50, 60.16, 60.33),
    ("ARK+SKP", "contextual"): (58.22, 58.64, 58.25, 63.38, 63.04, 63.12),
    ("ARK+EK", "contextual"): (59.58, 54.95, 56.11, 63.90, 62.79, 63.34),
}
ARK = {
    "debatepedia": {row: figures[3:] for row, figures in _ARK.items()},
    "essays": {row: figures[:3] for row, figures in _ARK.items()},
}
TABLE_1A = list(_ARK)[:15]
TABLE_1B = ["ARK+random paths", "ARK+SKP", "ARK+EK", "ARK+CN", "ARK+WN", "ARK+CWN"]

TOPICS = (
    "abortion",
    "cloning",
    "death penalty",
    "gun control",
    "marijuana legalization",
    "minimum wage",
    "nuclear energy",
    "school uniforms",
)
_SYSTEMS = ("BiLSTM", "BiCLSTM", "TACAM-WE", "TACAM-KG", "CAM-BERT", "TACAM-BERT")
# TACAM's Tables 1, 2 and 4: F1 for each topic, where the table has topics, and then for all.
TACAM: dict[str, dict[str, tuple[int, ...]]] = {
    "in-topic-2": dict(zip(_SYSTEMS, zip((74, 75, 74, 74, 82, 81)), strict=True)),
    "in-topic-3": dict(zip(_SYSTEMS, zip((56, 56, 57, 55, 69, 71)), strict=True)),
    "cross-topic-2": {
        "BiLSTM": (71, 71, 71, 76, 72, 75, 69, 59, 70),
        "BiCLSTM": (70, 72, 72, 75, 74, 72, 70, 58, 70),
        "TACAM-WE": (69, 53, 71, 75, 74, 74, 67, 61, 68),
        "TACAM-KG": (72, 72, 69, 74, 76, 75, 73, 62, 72),
        "CAM-BERT": (56, 78, 72, 73, 68, 49, 72, 56, 65),
        "TACAM-BERT": (78, 80, 78, 80, 80, 83, 81, 80, 80),
    },
    "cross-topic-3": {
        "BiLSTM": (43, 54, 49, 49, 47, 43, 47, 40, 47),
        "BiCLSTM": (49, 53, 46, 48, 48, 47, 52, 45, 49),
        "TACAM-WE": (47, 72, 47, 49, 46, 41, 49, 41, 49),
        "TACAM-KG": (50, 52, 47, 50, 48, 48, 51, 45, 49),
        "CAM-BERT": (37, 63, 50, 46, 50, 39, 58, 43, 48),
        "TACAM-BERT": (54, 68, 54, 52, 59, 68, 67, 65, 61),
    },
    "topic-dependent-2": {
        "BiLSTM": (57, 59, 53, 59, 62, 62, 59, 57, 58),
        "BiCLSTM": (62, 72, 46, 46, 76, 60, 69, 45, 60),
        "CAM-BERT": (56, 63, 60, 62, 61, 55, 60, 53, 59),
        "TACAM-BERT": (68, 77, 78, 79, 82, 85, 79, 58, 76),
    },
    "topic-dependent-3": {
        "BiLSTM": (39, 39, 37, 36, 39, 42, 40, 39, 39),
        "BiCLSTM": (46, 34, 29, 35, 42, 29, 47, 30, 36),
        "CAM-BERT": (42, 50, 42, 42, 48, 51, 50, 49, 47),
        "TACAM-BERT": (46, 62, 54, 51, 63, 67, 64, 57, 59),
    },
}
TACAM_TABLES = {"in-topic": 1, "cross-topic": 2, "topic-dependent": 4}
