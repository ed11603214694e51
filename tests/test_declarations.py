"""dvc.yaml, the dependency list and the import rule, checked against the code."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml

from pixgrove.project.code import imported_files
from tests.projects import REPOSITORY

PIPELINE = yaml.safe_load((REPOSITORY / "dvc.yaml").read_text())["stages"]
STAGES = {
    name: stage.get("do", stage)
    for name, stage in PIPELINE.items()
    if name not in ("scan", "study")
}
SOURCES = sorted([*REPOSITORY.glob("pixgrove/**/*.py"), *REPOSITORY.glob("stages/*.py")])
LAYERS = {
    "kernels": 0.5,
    "images": 1,
    "structure": 1,
    "classify": 2,
    "features": 3,
    "audit": 3,
    "studies": 4,
    "report": 5,
    "project": 6,
}


def imports(file):
    """By the whole syntax tree, apart from the pattern with which `imported_files` reads them."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def closure(name):
    found, pending = set(), [name]
    while pending:
        file = pending.pop().replace(".", "/") + ".py"
        if file not in found and (REPOSITORY / file).is_file():
            found.add(file)
            pending += imports(REPOSITORY / file)
    return found


@pytest.mark.parametrize("name", STAGES)
def test_a_stages_deps_are_the_files_that_it_imports(name):
    declared = {dep for dep in STAGES[name]["deps"] if dep.endswith(".py")}
    assert declared == closure(f"stages.{name}"), "Run `make deps`."


@pytest.mark.parametrize("name", STAGES)
def test_a_stages_params_are_the_keys_that_it_reads(name):
    script = (REPOSITORY / "stages" / f"{name}.py").read_text()
    read = set(
        re.findall(
            r'load_params\(\s*"?(\w+)', script.replace("load_params(features", "load_params(item")
        )
    )
    read |= {"seed"} if "load_seed()" in script else set()
    if STAGES[name].get("params") == [{"params.yaml": None}]:  # all of them
        assert name == "report"
        return
    assert {key.strip("${}") for key in STAGES[name].get("params", [])} == read


@pytest.mark.parametrize(
    "file", sorted(REPOSITORY.glob("pixgrove/features/*/encoder.py")), ids=lambda f: f.parent.name
)
def test_a_models_hash_covers_the_code_that_applies_it(file):
    module = f"pixgrove.features.{file.parent.name}.encoder"
    assert set(imported_files(module)) == set(map(Path, closure(module)))


def test_imports_run_one_way():
    for file in REPOSITORY.glob("pixgrove/**/*.py"):
        own = file.relative_to(REPOSITORY).parts[1]
        used = {name.split(".")[1] for name in imports(file) if name.startswith("pixgrove.")}
        for other in used & set(LAYERS) - {own}:
            assert own == "__init__.py" or LAYERS[other] < LAYERS.get(own, 0), (
                f"{file} imports {other}"
            )


def test_the_requirements_are_exactly_what_the_code_uses():
    packages = packages_distributions()
    tops = {name.partition(".")[0] for file in SOURCES for name in imports(file)}
    tops -= {*sys.stdlib_module_names, "pixgrove", "pydantic_core"}
    tops -= {"ray", "sentence_transformers"}  # the extras
    used = {min(packages[top], key=len).lower().replace("_", "-") for top in tops}
    used.add("plotly")  # the report copies its script
    assert used == set(re.findall(r"^[\w.-]+", (REPOSITORY / "requirements.txt").read_text(), re.M))
