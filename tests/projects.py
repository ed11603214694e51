"""Drive real projects through the command line and DVC."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
IDENTITY = ("-c", "user.name=test", "-c", "user.email=test@localhost")


def environment(**more):
    """As a user has it who has not set a git identity, and is not in CI."""
    values = {k: v for k, v in os.environ.items() if k not in ("CI", "PYTHONPATH", "DVC_ROOT")}
    return values | {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.defpath} | more


def call(*words, cwd, ok=True, **variables):
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment(**variables), capture_output=True, text=True
    )
    done.said = done.stdout + done.stderr
    assert (done.returncode == 0) == ok, done.said
    assert "Traceback" not in done.said, done.said
    return done


def stages_run(done):
    return set(re.findall(r"Running stage '(.+?)'", done.said))


class Study:
    def __init__(self, root):
        self.root = root

    @classmethod
    def create(cls, root, *options):
        call(BIN / "pixgrove", "init", root, *options, cwd=root.parent)
        return cls(root)

    @staticmethod
    def tiny_backbone(weights):
        return "-S", "pretrained.model=test_vit", "-S", f"pretrained.weights={weights}"

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Study(root)

    def pixgrove(self, *words, **options):
        return call(BIN / "pixgrove", *words, cwd=self.root, **options)

    def dvc(self, *words, **options):
        return call(BIN / "dvc", *words, cwd=self.root, PATH=f"{BIN}:{os.defpath}", **options)

    def stage(self, *words, **options):
        return call(
            sys.executable, "-m", f"stages.{words[0]}", *words[1:], cwd=self.root, **options
        )

    def commit(self):
        call("git", "add", "-A", cwd=self.root)
        call("git", *IDENTITY, "commit", "-m", "Results", cwd=self.root)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1))

    def metrics(self, name):
        def refuse(constant):
            raise AssertionError(f"{name} holds {constant}")

        return json.loads((self.root / f"metrics/{name}.json").read_text(), parse_constant=refuse)
