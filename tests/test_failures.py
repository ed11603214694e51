"""Real kills, and writes that really fail."""

import contextlib
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

from tests.pictures import write_classes
from tests.projects import BIN, environment


def cached_entries(study):
    with contextlib.closing(sqlite3.connect(study.root / ".cache/entries/cache.db")) as database:
        return database.execute("select count(*) from Cache").fetchone()[0]


def kill_when(study, target, reached):
    log = study.root / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [BIN / "dvc", "repro", target],
            cwd=study.root,
            env=environment(PATH=f"{BIN}:{os.defpath}"),
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    while not reached(log.read_text()):
        assert process.poll() is None, log.read_text()
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def assert_same_as_from_scratch(study, output, *stage):
    resumed = (study.root / output).read_bytes()
    shutil.rmtree(study.root / ".cache")
    study.stage(*stage)
    assert (study.root / output).read_bytes() == resumed


def test_killed_training_resumes_to_the_same_weights(study):
    study.edit("params.yaml", "[pretrained]", "[cnn]")
    kill_when(study, "train_cnn", lambda said: "Epoch 3/" in said)
    assert "Resuming after epoch" in study.dvc("repro", "train_cnn").said
    assert_same_as_from_scratch(study, "data/models/cnn/arrays.safetensors", "train_cnn")


def test_killed_embedding_resumes_to_the_same_table(study):
    write_classes(study.root / "photos", {"more": 200}, first_seed=100)
    study.edit("params.yaml", "size: auto", "size: 400")
    study.dvc("repro", "ingest")
    before = cached_entries(study)
    kill_when(study, "embed@pretrained", lambda _: cached_entries(study) > before + 20)
    said = study.dvc("repro", "embed@pretrained").said
    assert 0 < int(said.partition("Embedded ")[2].split()[0]) < 240
    assert_same_as_from_scratch(study, "data/embeddings/pretrained.parquet", "embed", "pretrained")


def test_after_failed_writes_the_next_run_gives_the_same_store(study):
    write_classes(study.root / "photos", {"more": 200}, first_seed=100)
    study.stage("scan")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    command = [sys.executable, "-m", "stages.ingest"]
    done = subprocess.run(command, cwd=study.root, preexec_fn=limit_files, capture_output=True)
    assert done.returncode
    assert done.stderr.decode().splitlines() == [
        "pixgrove: the disk is full or failing. Free some space and run again."
    ]
    study.dvc("repro", "ingest")
    assert_same_as_from_scratch(study, "data/manifest.parquet", "ingest")
