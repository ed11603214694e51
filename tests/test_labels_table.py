import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pixgrove.errors import UserError
from pixgrove.images.labels_table import read_labels_table

PATHS = ["set/a.jpg", "set/b, c.JPG", "set/deep/é.png", "set/007.jpg"]
LABELS = ["NA", "007", "crème brûlée", "1.0"]
ROWS = [["path", "label"], *map(list, zip(PATHS, LABELS, strict=True))]


def as_text(rows, separator=",", newline="\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()


def read(tmp_path, content, paths=PATHS):
    (tmp_path / "labels.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_labels_table(tmp_path / "labels.csv", paths)


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_the_ways_to_save_a_table_gives_the_same_labels(tmp_path, seed):
    generator = np.random.default_rng(seed)

    def any_of(*options):
        return options[generator.integers(len(options))]

    rename = any_of(
        str,
        lambda path: path.rpartition("/")[2],
        lambda path: path.rpartition("/")[2].rpartition(".")[0],
        lambda path: "C:\\Users\\me\\" + path.replace("/", "\\"),
        lambda path: f" ./{path.upper()} ",
    )
    header = any_of(
        ["path", "label"], ["FileName", "Class"], ["IMAGE_ID", "LABEL"], ["File name", "Category"]
    )
    rows = [[*header, "notes"], *([rename(path), label, "a; b, c"] for path, label in ROWS[1:])]
    columns = generator.permutation(3)
    rows = [[row[column] for column in columns] for row in rows]
    rows.insert(any_of(1, 3, 5), any_of([], ["", "", ""]))
    above = any_of([], [["My labels"], []], [["Exported", "2024"], ["", "", ""]])
    text = as_text(above + rows, any_of(",", ";", "\t"), any_of("\n", "\r\n", "\r"))
    table = read(tmp_path, text.encode(any_of("utf-8", "utf-8-sig", "cp1252", "utf-16")))
    assert table.labels == LABELS
    assert table.unmatched.empty


def test_xlsx_and_parquet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet("labels")
    for row in [["Title"], [], *ROWS]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(tmp_path / "t.parquet")
    assert read_labels_table(tmp_path / "t.xlsx", PATHS).labels == LABELS
    assert read_labels_table(tmp_path / "t.parquet", PATHS).labels == LABELS


@pytest.mark.parametrize(
    "text",
    [
        "1.jpg,2\n2.jpg,1\n",
        "id,scan,label\n2,1.jpg,2\n1,2.jpg,1\n",
        "id,label\n1,2\n2,1\n",
        ",file,breed\n0,1.jpg,2\n1,2.jpg,1\n",
        "Bild;Klasse\n1.jpg;2\n2.jpg;1\n",
        "sep=;\npath;label\n1.jpg;2\n2.jpg;1\n",
        "path,label,class\n1.jpg,2,x\n2.jpg,1,y\n1.jpg,2,x\n",
    ],
)
def test_columns_are_told_apart_when_labels_look_like_names(tmp_path, text):
    assert read(tmp_path, text, ["1.jpg", "2.jpg"]).labels == ["2", "1"]


def test_splits_and_what_did_not_match(tmp_path):
    table = read(tmp_path, "file,label,split\ngone.jpg,x,test\na.jpg,x,Training\n007,,valid\n")
    assert table.labels == ["x", None, None, None]
    assert table.splits == ["train", None, None, "val"]
    assert list(table.unmatched["path"]) == ["gone.jpg", PATHS[1], PATHS[2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,label\nx/1.jpg,a\nx/1,b\n", "x/1.jpg has two labels: 'a' in row 2 and 'b' in row 3"),
        ("path,colour,shape\nx/1.jpg,a,b\n", "could be in 'colour' or 'shape'"),
        ("path,label,Label\nx/1.jpg,a,b\n", "could be in 'label' or 'Label'"),
        ("left,right,label\nx/1.jpg,y/1.jpg,a\n", "could be in 'left' or 'right'"),
        ("path,label\n1.jpg,a\n", "could be x/1.jpg or y/1.jpg"),
        ("path,label,split\nx/1.jpg,a,tset\n", "'tset' in row 2"),
        ("path,label\nz/1.jpg,a\n", "no row holds"),
        ('path,label\nx/1.jpg,"a\ny/1.jpg,b\n', "quotes are closed"),
        ("path,label,usage\nx/1.jpg,a,train\ny/1.jpg,a,Public\n", "'Public' in row 3"),
        ("path,label\nx/1.jpg,shirt, blue\ny/1.jpg,hat\n", "row 2 has more cells"),
        ("", "no row holds"),
    ],
)
def test_an_ambiguous_table_names_the_cause(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text, ["x/1.jpg", "y/1.jpg"])


def test_a_row_for_a_folder_beside_the_source_labels_nothing(tmp_path):
    (tmp_path / "t.csv").write_text("path,label\ntrain/1.jpg,a\ntest/2.jpg,b\n")
    assert read_labels_table(tmp_path / "t.csv", ["1.jpg", "2.jpg"], "train").labels == ["a", None]
