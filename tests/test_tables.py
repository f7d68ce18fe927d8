import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import INPUTS

from kg.errors import InputError
from pipeline.corpora.readers import read_table

RECORDS = [
    {"id": "001", "source": "Café “prices”, rising", "target": "NA"},
    {"id": "2", "source": 'a "b"; c', "target": "two\nlines"},
]
CSV = 'id,source,target\n001,"Café “prices”, rising",NA\n2,"a ""b""; c","two\nlines"\n'
SEMICOLONS = 'ID; Source ;TARGET\n001;Café “prices”, rising;NA\n;;\n2;"a ""b""; c";"two\nlines"\n'
TABS = 'id\tsource\ttarget\n001\tCafé “prices”, rising\tNA\n2\t"a ""b""; c"\t"two\nlines"\n'


def read(path, task="pairs", **columns):
    rows = read_table(path, task, columns)
    return [{"id": row.id, "source": row.source, "target": row.target} for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [CSV, SEMICOLONS, TABS, f"My pairs, 2026\n\n{CSV}\n\n"])
def test_delimited_text_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "p.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "p.csv") == RECORDS


def test_other_formats(tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(RECORDS))
    (tmp_path / "p.jsonl").write_text("\r\n".join(map(json.dumps, RECORDS)) + "\n\n")
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "p.parquet")
    book = openpyxl.Workbook()
    for row in (
        ["Title"],
        [],
        RECORDS[0].keys(),
        RECORDS[0].values(),
        (RECORDS[1] | {"id": 2}).values(),
    ):
        book.active.append(list(row))
    book.save(tmp_path / "p.xlsx")
    assert [read(file) for file in tmp_path.iterdir()] == [RECORDS] * 4


def test_quotation_marks_in_a_tsv_are_text():
    assert [row["source"] for row in read(INPUTS / "sentences.tsv", "stance")] == [
        '" Caps keep families in their homes , she said .',
        "The council meets on Monday .",
        'Nobody will build under a cap . "',
        "NA",
    ]


def test_columns_can_be_mapped(tmp_path):
    (tmp_path / "p.csv").write_text("Claim,Premise\nc,p\n")
    found = read(tmp_path / "p.csv", source="premise", target="CLAIM")
    assert found == [{"id": None, "source": "p", "target": "c"}]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.csv", "", "no rows"),
        ("p.csv", "premise,claim\na,b\n", "'source' and 'target'; it has: premise, claim"),
        ("p.csv", "source,target\na,b\na, b, c\n", "line 3: 3 fields"),
        ("p.csv", 'source,target\n"a,b\nc,d\n', "line 2"),
        ("p.csv", "source,target,Source\na,b,c\n", "two columns"),
        ("p.jsonl", '{"source": "a", "target": "b"}\n{oops\n', "line 2"),
        ("p.json", "[1]", "record 1"),
        ("p.parquet", "source,target", "not a whole Parquet"),
        ("p.xlsx", "source,target", "not a whole workbook"),
    ],
)
def test_mistakes_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)
