"""The integer products and the searches on them, on this processor and on lesser ones."""

import sys

import numpy as np
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from pixgrove.kernels.integers import multiply, round_columns, round_rows
from pixgrove.kernels.tile import FAST_INTEGERS
from pixgrove.structure.agreement import agreement
from pixgrove.structure.index import indexed_neighbours
from pixgrove.structure.kmeans import kmeans
from tests.pictures import blobs
from tests.projects import REPOSITORY, call

ATTEND = """
import numpy as np
from pixgrove.features.pretrained.vit_steps import attend, round_columns
values = np.random.default_rng(0).normal(size=(960, 192)).astype("f")
tokens, qkv, out = np.split(values, [192, 768])
layers = [round_columns(m.T.copy() / 14, np.zeros(len(m), "f"), False) for m in (qkv, out)]
attend(tokens, np.ones(192, "f"), 192, 3, *layers, 1e-6)
print(hash(tuple(tokens.ravel())))
"""


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_products_equal_numpys_and_cannot_overflow(seed, narrow):
    generator = np.random.default_rng(seed)
    rows, depth, width = generator.integers([4, 1, 1], [100, 3000, 150])
    left, right = (generator.normal(size=s).astype("f") for s in [(rows, depth), (depth, width)])
    bias = generator.normal(size=width).astype("f")
    left[0], left[1], left[2, 0], right[:, 0] = 1e4, 0, 500, 3
    left[0, 0] = -1e4  # so that the rest of the row takes the largest level
    found = multiply(round_rows(left, depth, narrow), round_columns(right, bias, narrow))
    reach = np.abs(left).max(axis=1, keepdims=True) * np.abs(right).max(axis=0) * depth**0.5
    error = np.abs(found[:rows, :width] - (left @ right + bias))
    assert (error <= (0.02 if narrow else 0.004) * reach + 1e-5).all()


@pytest.mark.skipif(not FAST_INTEGERS, reason="needs a processor with AVX2")
@pytest.mark.parametrize(
    ("name", "features"), [("haswell", "+avx,+avx2,+fma"), ("x86-64", "+sse2")]
)
def test_lesser_processors_give_the_same_products_and_neighbours(name, features):
    tests = f"{__file__}::test_products_equal_numpys_and_cannot_overflow"
    others = "tests/test_structure.py::test_neighbours_equal_scikit_learns"
    limits = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    call(sys.executable, "-m", "pytest", "-q", tests, others, cwd=REPOSITORY, **limits)


def test_a_kernel_just_compiled_gives_the_same_bytes_as_one_from_the_cache(tmp_path):
    def attended():
        command = sys.executable, "-c", ATTEND
        return call(*command, cwd=REPOSITORY, XDG_CACHE_HOME=str(tmp_path)).stdout

    compiled = attended()
    assert list(tmp_path.rglob("*attend*.nbc"))
    assert attended() == compiled


@pytest.mark.parametrize(("count", "k"), [(300, 1), (2000, 7), (30_000, 20)])
def test_k_means_is_as_tight_as_scikit_learns(count, k):
    vectors = blobs(50, count // 50, 10, seed=k, apart=0.7)[0] + 100
    found = kmeans(vectors, k, 0, starts=3)
    inertia = np.square(vectors - found.centres[found.assignments], dtype=float).sum()
    assert found.inertia == pytest.approx(inertia, rel=1e-3)
    assert inertia < 1.01 * KMeans(k, random_state=0).fit(vectors).inertia_


@pytest.mark.parametrize("seed", range(10))
def test_agreement_equals_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    pair = [generator.integers(generator.integers(1, 9), size=60) for _ in range(2)]
    found = agreement(*pair)
    assert found["ari"] == pytest.approx(metrics.adjusted_rand_score(*pair), abs=1e-9)
    assert found["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(*pair), abs=1e-9)


@pytest.mark.parametrize(("apart", "copies"), [(3, 1), (0, 1), (3, 2000)])
def test_the_index_finds_the_neighbours_with_or_without_clusters(apart, copies):
    vectors = blobs(40, 300, 24, seed=0, apart=apart)[0]
    vectors[:copies] = vectors[0]
    found = np.linalg.norm(vectors[indexed_neighbours(vectors, 6)] - vectors[:, None], axis=2)
    exact = NearestNeighbors(n_neighbors=6).fit(vectors.astype(float)).kneighbors(vectors)[0]
    assert np.mean(found <= exact[:, -1:] + 1e-3) > 0.99
