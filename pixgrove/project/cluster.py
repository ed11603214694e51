"""Decode and embed on this machine's cores, or with Ray Data on the cluster that `cluster` names.

No stage declares that param, as it changes where work is done and not its result.
"""

import logging
import math
import os
import pickle
import re
import socket
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator

from pixgrove.errors import UserError
from pixgrove.parallel import parallel_map, spans
from pixgrove.project.params import load_params

# A task is what a lost worker costs. Larger ones spare Ray's bookkeeping.
MOST_ITEMS_PER_TASK = 32
FEWEST_TASKS_PER_WORKER = 4


def _address(text: str) -> str:
    found = re.fullmatch(r"auto|[\w.-]+:(\d+)", text)
    if not found or int(found[1] or 0) >= 2**16:
        raise ValueError(f"{text!r} should be null, auto, or the HOST:PORT of Ray's head node")
    return text


Address = Annotated[str, AfterValidator(_address)]


def chosen_map(on_gpus: bool) -> Callable[..., Iterator[Any]]:
    """With `on_gpus`, a cluster that has GPUs runs a worker on each, and not on each core."""
    address: str | None = load_params("cluster", Address | None)  # type: ignore[arg-type]
    return partial(_ray_map, address, on_gpus) if address else parallel_map


def _ray_map[Item, Result](
    address: str, on_gpus: bool, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Results come as they are ready. Ray gives the tasks of a lost worker to another."""
    if not (items := list(items)):
        return
    ray = _connect(address)
    resources = ray.cluster_resources()
    gpus = int(resources.get("GPU", 0)) if on_gpus else 0
    if not (workers := gpus or int(resources.get("CPU", 0))):
        raise UserError(f"cluster: no node at {address} offers a CPU. Start one that does.")
    length = min(MOST_ITEMS_PER_TASK, math.ceil(len(items) / FEWEST_TASKS_PER_WORKER / workers))
    tasks = [{"items": pickle.dumps(items[span])} for span in spans(len(items), length)]
    workers = min(workers, len(tasks))
    print(f"Sending {len(tasks):,} tasks to {workers:,} workers at {address}.", flush=True)
    done = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
        _Worker,
        fn_constructor_args=(os.getcwd(), pickle.dumps(work)),
        # The pool must be free to shrink, or a lost node's workers find no place to start again.
        compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=workers, max_size=workers),
        num_cpus=1,
        num_gpus=min(gpus, 1),
    )
    try:
        for batch in done.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            for outcome in map(pickle.loads, batch["outcome"].to_pylist()):
                if isinstance(outcome, UserError):
                    raise outcome
                yield from outcome
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # real failures come as exceptions
    try:
        import ray.data
    except ImportError:
        raise UserError(
            "cluster needs Ray. Run `pip install 'ray[data]'`, or set cluster to null."
        ) from None
    try:
        if address != "auto":  # Ray itself would try for minutes
            host, port = address.split(":")
            socket.create_connection((host, int(port)), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR)
    except (OSError, RuntimeError) as error:
        raise UserError(
            f"cluster: cannot join Ray at {address}: {str(error).splitlines()[0]}\n"
            "Run this on one of its nodes, or set cluster to null."
        ) from None
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    ray.data.DataContext.get_current().enable_progress_bars = False
    return ray


class _Worker:
    """Ray puts the driver's folder first on its path, so it runs the project's copy of the code."""

    def __init__(self, folder: str, pickled_work: bytes) -> None:
        self._folder, self._pickled_work = folder, pickled_work
        self._work: Callable[[Any], Any] | None = None

    def __call__(self, task: dict[str, bytes]) -> dict[str, bytes]:
        outcome: list[Any] | UserError
        try:
            if not self._work:  # here, as an error in `__init__` would reach the user as Ray's
                os.chdir(self._folder)
                self._work = pickle.loads(self._pickled_work)
            outcome = [self._work(item) for item in pickle.loads(task["items"])]
        except (UserError, OSError) as error:
            outcome = UserError(
                f"On the node {socket.gethostname()}: {error}\n"
                "Every node must see the project and the source at the same paths."
            )
        return {"outcome": pickle.dumps(outcome)}
