import hashlib
import io
import os
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.images import archives, inventory, sources
from pixgrove.images.downloads import DOWNLOADS
from pixgrove.images.idx import read_idx_folder
from pixgrove.images.inventory import take_inventory
from pixgrove.images.layout import read_layout
from pixgrove.images.sources import source_folder
from tests.pictures import idx_bytes, stripes


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)


def tar_bytes(members, mode="w:gz"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as tar:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def zip_bytes(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "expected",
    [
        {"a.jpg": (None, None)},
        {"cat/a.jpg": ("cat", None), "dog/a.jpg": ("dog", None), "b.jpg": (None, None)},
        {"pets/cat/a.jpg": ("pets/cat", None), "cars/a.jpg": ("cars", None)},
        {
            "all/v1/cat/a.jpg": ("cat", None),
            "all/v1/dog/a.jpg": ("dog", None),
            "p.png": (None, None),
        },
        {"w/Train/cat/a.jpg": ("cat", "train"), "w/VALID/cat/b.jpg": ("cat", "val")},
        {"train/cat/a.jpg": ("cat", "train"), "test/a.jpg": (None, "test")},
        {"seg_train/seg_train/sea/a.jpg": ("sea", "train"), "seg_pred/b.jpg": (None, None)},
        {"train/a.jpg": ("train", None), "bus/a.jpg": ("bus", None)},
        {"train/train/a.jpg": ("train", "train"), "train/bus/a.jpg": ("bus", "train")},
        {
            "cat/train/a.jpg": ("cat", "train"),
            "cat/test/a.jpg": ("cat", "test"),
            "dog/val/a.jpg": ("dog", "val"),
            "dog/train/a.jpg": ("dog", "train"),
        },
        {"asl_train/A/a.jpg": ("A", "train"), "evaluation/A/a.jpg": ("A", "test")},
        {"toy_train/a.jpg": ("toy_train", None), "steam_train/a.jpg": ("steam_train", None)},
        {
            "ds/train/A/a.jpg": ("A", "train"),
            "ds/test/A/a.jpg": ("A", "test"),
            "B/a.jpg": ("B", None),
        },
        {"cat/a.jpg": ("cat", None), "unlabeled/a.jpg": (None, None)},
        {"cafe\u0301/a.jpg": ("caf\u00e9", None), "caf\u00e9/b.jpg": ("caf\u00e9", None)},
    ],
)
def test_folders_give_labels_and_splits(expected):
    layout = read_layout(list(expected))
    assert list(zip(layout.labels, layout.splits, strict=True)) == list(expected.values())


def test_hidden_files_other_files_and_a_projects_outputs_are_not_images(tmp_path, cache):
    root = tmp_path / "photos"
    touch(root, "cat/a.JPG", "cat/._a.JPG", ".git/x.png", "__MACOSX/cat/a.jpg", "cat/notes.txt")
    touch(
        root,
        "s/dvc.yaml",
        "s/pixgrove/x.py",
        "s/plots/a.png",
        "s/data/store/ab/c.jpg",
        "plots/b.png",
    )
    stripes(0, 0).save(root / "cat" / "no extension", "PNG")
    assert list(take_inventory(root, cache).files) == [
        "cat/a.JPG",
        "cat/no extension",
        "plots/b.png",
    ]


def test_links_are_followed_from_where_they_stand_and_stop_at_loops(tmp_path, cache):
    touch(tmp_path, "elsewhere/a.jpg", "photos/dog/b.jpg")
    links = {"cat": "../elsewhere", "dog/loop": "..", "dog/up": "../..", "dog/gone.jpg": "nowhere"}
    for name, target in links.items():
        (tmp_path / "photos" / name).symlink_to(target)
    found = take_inventory(tmp_path / "photos", cache)
    assert list(found.files) == ["cat/a.jpg", "dog/b.jpg"]
    assert found.unreadable == {"dog/gone.jpg": "broken link"}


def test_only_changed_files_are_read_even_if_size_and_time_were_kept(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(inventory, "SETTLED_SECONDS", -1)
    touch(root := tmp_path / "photos", "a.jpg", "b.jpg")
    before, status = take_inventory(root, cache).files, (root / "a.jpg").stat()
    while (root / "a.jpg").stat().st_ctime_ns == status.st_ctime_ns:
        (root / "a.jpg").write_text("other")
        os.utime(root / "a.jpg", ns=(status.st_atime_ns, status.st_mtime_ns))
    monkeypatch.setattr(inventory, "file_digest", lambda file: f"read {file.name}")
    assert take_inventory(root, cache).files == {"a.jpg": "read a.jpg", "b.jpg": before["b.jpg"]}


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
def test_an_archive_is_unpacked(tmp_path, cache, pack):
    (tmp_path / "set").write_bytes(pack({"w/é/a.jpg": b"1", "w\\dog\\b.jpg": b"2"}))
    folder = source_folder("set", tmp_path, cache)
    assert list(take_inventory(folder, cache).files) == ["w/dog/b.jpg", "w/é/a.jpg"]


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
@pytest.mark.parametrize("name", ["../out.jpg", "a/../../out.jpg", "..\\out.jpg", "{}/out.jpg"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, cache, pack, name):
    (tmp_path / "set").write_bytes(pack({name.format(tmp_path): b"1"}))
    with pytest.raises(UserError, match="points outside"):
        source_folder("set", tmp_path, cache)
    assert not list(tmp_path.rglob("out.jpg"))


def test_a_link_in_an_archive_reaches_only_its_members(tmp_path, cache):
    touch(tmp_path, "outside.jpg")
    members = {"a.jpg": b"1", "b.jpg": "a.jpg", "c.jpg": str(tmp_path / "outside.jpg")}
    (tmp_path / "set").write_bytes(tar_bytes(members))
    folder = source_folder("set", tmp_path, cache)
    assert [(folder / name).read_bytes() for name in members] == [b"1", b"1", b""]


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
def test_an_oversized_or_cut_archive_is_refused_and_leaves_nothing(
    tmp_path, cache, pack, monkeypatch
):
    monkeypatch.setattr(archives, "EXEMPT_BYTES", 10**6)
    whole = pack({"a.jpg": np.random.default_rng(0).bytes(10**5), "b.jpg": b"1"})
    for message, content in {
        "unpacks to over": pack({"a.bmp": bytes(10**7)}),
        "damaged": whole[:50_000],
    }.items():
        (tmp_path / "set").write_bytes(content)
        with pytest.raises(UserError, match=message):
            source_folder("set", tmp_path, cache)
    assert not list(cache.folder.rglob("a.*"))


def test_a_cache_that_is_dropped_closes_its_database(tmp_path):
    cache = Cache(tmp_path)
    cache.put({"key": b"value"})
    assert (log := tmp_path / "entries/cache.db-wal").exists()
    del cache
    assert not log.exists()  # SQLite removes its log when the last connection closes
    assert Cache(tmp_path).get("key") == b"value"


def test_the_side_cache_stays_bounded(tmp_path):
    cache = Cache(tmp_path / "cache", limit=10**6)
    for number in range(100):
        cache.put({str(number): bytes(30_000)})
    assert cache.get("99")
    assert len(cache.get_many(map(str, range(100)))) <= 33
    for number in range(sources.KEPT_SOURCES + 3):
        (tmp_path / "set").write_bytes(zip_bytes({"a.jpg": str(number)}))
        source_folder("set", tmp_path, cache)
    assert len(list(cache.folder.rglob("a.jpg"))) == sources.KEPT_SOURCES


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Point a data set's name at a server on this machine that holds the given files."""
    (served := tmp_path / "served").mkdir()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    )
    threading.Thread(target=server.serve_forever, args=[0.01]).start()

    def publish(name, content_of):
        checksums = {}
        for file in DOWNLOADS[name].checksums:
            (served / file).write_bytes(content := content_of(file))
            checksums[file] = hashlib.md5(content).hexdigest()
        url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setitem(DOWNLOADS, name, replace(DOWNLOADS[name], url=url, checksums=checksums))
        return served

    yield publish
    server.shutdown()
    server.server_close()


def idx_file(name):
    return idx_bytes(np.arange(12).reshape(3, 2, 2) if "images" in name else np.array([1, 9, 1]))


@pytest.mark.parametrize(("name", "label"), [("mnist", "9"), ("fashion-mnist", "Ankle boot")])
def test_idx_data_sets_download_once(tmp_path, cache, publish, name, label):
    served = publish(name, idx_file)
    source_folder(name, tmp_path, cache)
    served.rename(tmp_path / "offline")
    folder = source_folder(name, tmp_path, cache)
    table, pixels = read_idx_folder(folder, take_inventory(folder, cache).files)
    assert list(table["split"]) == ["train"] * 3 + ["test"] * 3
    assert table["label"][1] == label
    assert pixels[1].tolist() == [[4, 5], [6, 7]]


@pytest.mark.parametrize("name", ["caltech101", "caltech256"])
def test_caltech_downloads_become_class_folders(tmp_path, cache, publish, name):
    tar = tar_bytes({"Categories/ant/a.jpg": b"1", "Categories/bat/b.jpg": b"2"})
    nested = zip_bytes({"caltech-101/101_ObjectCategories.tar.gz": tar})
    publish(name, lambda file: nested if file.endswith(".zip") else tar)
    files = take_inventory(source_folder(name, tmp_path, cache), cache).files
    assert read_layout(list(files)).labels == ["ant", "bat"]


def test_a_download_with_a_wrong_checksum_is_refused(tmp_path, cache, publish):
    (publish("mnist", idx_file) / "t10k-labels-idx1-ubyte.gz").write_bytes(b"other")
    with pytest.raises(UserError, match="checksum is wrong"):
        source_folder("mnist", tmp_path, cache)
    assert not list(cache.folder.rglob("*.gz"))


def test_a_folder_wins_over_a_name_and_a_misspelt_name_gets_the_nearest(tmp_path, cache):
    (tmp_path / "mnist").mkdir()
    assert source_folder("mnist", tmp_path, cache) == tmp_path / "mnist"
    with pytest.raises(UserError, match="Did you mean fashion-mnist"):
        source_folder("fashion_mnist", tmp_path, cache)


def test_a_cut_idx_file_is_named(tmp_path):
    (tmp_path / (name := "train-images-idx3-ubyte.gz")).write_bytes(idx_file(name)[:-14])
    with pytest.raises(UserError, match=f"{name} is cut short"):
        read_idx_folder(tmp_path, {name: ""})


def test_a_source_inside_a_project_does_not_take_in_its_store(tmp_path, cache):
    touch(tmp_path, "p/dvc.yaml", "p/pixgrove/x.py", "p/data/store/ab/c.jpg", "p/data/cat/a.jpg")
    (tmp_path / "p/data/notes.csv").write_text("BMI,age\n" * 20)  # starts as a bitmap does
    found = take_inventory(tmp_path / "p/data", cache)
    assert (list(found.files), found.unreadable) == (["cat/a.jpg"], {})


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2"])
def test_a_tar_file_is_never_silently_unpacked_in_part(tmp_path, cache, mode):
    generator = np.random.default_rng(0)
    whole = tar_bytes({f"{number}.jpg": generator.bytes(1024) for number in range(10)}, mode)
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    (tmp_path / "set").write_bytes(whole[: 4 * 1536] if mode == "w" else flipped)
    with pytest.raises(UserError, match="damaged"):
        source_folder("set", tmp_path, cache)


@pytest.mark.parametrize("other", ["cat/a.jpg", "b/train-images-idx3-ubyte"])
def test_idx_files_do_not_hide_other_images(tmp_path, other):
    with pytest.raises(UserError, match=other):
        read_idx_folder(tmp_path, {"a/train-images-idx3-ubyte": "1", other: "2"})
