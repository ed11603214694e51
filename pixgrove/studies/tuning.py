"""Bayesian search of the CNN's batch size, rate and epochs, judged on validation alone."""

import json
from typing import Any

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.cnn.train import train_cnn
from pixgrove.features.networks.training import Diverged
from pixgrove.labels import Labels
from pixgrove.studies.tuning_params import TuneCnnParams

RANDOM_TRIALS = 5
CHECKS = 4  # trials differ in length, so they are compared at each quarter of their own


def with_choice(cnn: CnnParams, batch_size: int, rate: float, epochs: int) -> CnnParams:
    optimizer = cnn.optimizer.model_copy(update={"batch_size": batch_size, "rate": rate})
    return cnn.model_copy(update={"optimizer": optimizer, "epochs": epochs})


def tune(
    images: np.ndarray,
    labels: Labels,
    params: TuneCnnParams,
    cnn: CnnParams,
    seed: int,
    cache: Cache,
) -> pd.DataFrame:
    """A row per trial. Finished trials are replayed from `cache`, so a search resumes or grows."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space: dict[str, BaseDistribution] = {
        "batch_size": IntDistribution(*params.batch_size, log=True),
        "rate": FloatDistribution(*params.rate, log=True),
        "epochs": IntDistribution(*params.epochs),
    }
    pruner = optuna.pruners.MedianPruner(n_startup_trials=RANDOM_TRIALS, n_warmup_steps=1)
    study = optuna.create_study(direction="maximize", pruner=pruner)
    labels, rows = labels.thinned(params.max_images, seed), []
    for number in range(params.trials):
        study.sampler = optuna.samplers.TPESampler(
            n_startup_trials=RANDOM_TRIALS, seed=seed + number
        )
        trial = study.ask(space)
        key = json.dumps([number, trial.params])
        if saved := cache.get(key):
            result = json.loads(saved)
            for check, accuracy in result["checks"].items():
                trial.report(accuracy, int(check))
        else:
            result = _run(trial, images, labels, with_choice(cnn, **trial.params), seed)
            cache.put({key: json.dumps(result).encode()})
        state = TrialState.COMPLETE if result["state"] == "complete" else TrialState.PRUNED
        study.tell(trial, result["val_accuracy"], state)
        rows.append(
            {
                "trial": number + 1,
                **trial.params,
                "state": result["state"],
                "val_accuracy": result["val_accuracy"],
            }
        )
        print(f"Trial {number + 1}/{params.trials}: {result['state']}.", flush=True)
    return pd.DataFrame(rows)


def winner(trials: pd.DataFrame) -> dict[str, Any]:
    complete = trials[trials["state"] == "complete"]
    if complete.empty:
        raise UserError("Every trial diverged. Lower tune_cnn.rate.")
    best = complete.nlargest(1, "val_accuracy")
    return best[["batch_size", "rate", "epochs", "val_accuracy"]].to_dict("records")[0]


def _run(
    trial: optuna.Trial, images: np.ndarray, labels: Labels, cnn: CnnParams, seed: int
) -> dict[str, Any]:
    checks: dict[int, float] = {}

    def after_epoch(epoch: int, accuracy: float) -> None:
        check = CHECKS * epoch // cnn.epochs
        if check < CHECKS and check not in checks:
            checks[check] = accuracy
            trial.report(accuracy, check)
            if trial.should_prune():
                raise optuna.TrialPruned

    try:
        trained = train_cnn(images, labels, cnn, seed, after_epoch=after_epoch)
    except (optuna.TrialPruned, Diverged) as error:
        state = "diverged" if isinstance(error, Diverged) else "pruned"
        return {"state": state, "val_accuracy": None, "checks": checks}
    val = labels.rows("val")
    accuracy = float(np.mean(trained.predict(images[val]) == labels.codes[val]))
    return {"state": "complete", "val_accuracy": accuracy, "checks": checks}
