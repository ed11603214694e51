import io

import numpy as np
import pandas as pd
import pytest

from pixgrove.project.spreadsheets import read_csv, write_csv
from pixgrove.report.collection_figures import class_counts
from pixgrove.report.study_figures import tuning_trials
from pixgrove.report.style import shown, use_style
from pixgrove.report.tree_figures import dendrogram
from pixgrove.structure.ward import cut_tree, grow_tree, tree_tables
from tests.pictures import blobs, labels_for


@pytest.mark.parametrize("classes", [2, 257])
def test_the_tree_names_every_class_without_overlap(defaults, classes):
    vectors, codes = blobs(classes, 15, 8, 0)
    tree = grow_tree(vectors, labels_for(codes))
    use_style(tree.classes)
    figure = dendrogram(tree_tables(tree)["linkage"], cut_tree(tree, defaults.dendrogram), "test")
    figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in axes.get_yticklabels()]
    assert sorted(text.get_text() for text in texts) == sorted(tree.classes)
    boxes = [text.get_window_extent() for text in texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.filterwarnings("error:Glyph")  # matplotlib warns of each letter that it cannot draw
def test_names_in_any_script_are_drawn_and_dollars_are_not_mathematics():
    names = ["$\\nonsense{$", "猫", "犬", "الكلب", "बिल्ली", "café", "🐈", "a\tb"]
    use_style(names)
    class_counts(pd.DataFrame({"label": names})).savefig(io.BytesIO())
    assert len(set(shown(names))) == len(names)


@pytest.mark.parametrize("rates", [(0.001, 0.05), (0.004, 0.006)])
def test_the_rates_of_a_search_are_labelled_with_plain_numbers(rates):
    use_style([])
    trials = pd.DataFrame({"trial": [1, 2], "rate": rates, "state": "complete"})
    figure = tuning_trials(trials.assign(batch_size=32, epochs=4, val_accuracy=0.9), "normal")
    figure.draw_without_rendering()
    axes = figure.axes[2]
    low, high = axes.get_xlim()
    labels = [t for t in axes.get_xticklabels(which="both") if t.get_text()]
    seen = [t for t in labels if low <= t.get_position()[0] <= high]
    assert 2 <= len(seen) <= 6
    assert [float(t.get_text()) for t in seen] == pytest.approx([t.get_position()[0] for t in seen])


def test_text_that_a_spreadsheet_would_run_stays_text_and_reads_back(tmp_path):
    names = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=x", "-1", "NA", "007", 'a, "b"']
    write_csv(file := tmp_path / "t.csv", pd.DataFrame({"class": names, "score": -np.ones(9)}))
    assert file.read_text().splitlines()[1:7] == [f"'{name},-1" for name in names[:5]] + ["-1,-1"]
    assert read_csv(file)["class"].tolist() == names
