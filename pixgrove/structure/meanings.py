"""What classes mean, from their names or their images' captions, by a sentence encoder."""

import os
import re

import numpy as np
import pandas as pd

from pixgrove.errors import UserError
from pixgrove.labels import Labels, capped

MOST_CAPTIONS = 50_000


def readable(name: str) -> str:
    """ "012.baseball-bat" as "baseball bat"."""
    return re.sub(r"[-_/\s]+", " ", re.sub(r"^\d+[._ -]+(?=\D)", "", name)).strip()


def class_meanings(labels: Labels, captions: pd.Series, model: str) -> np.ndarray:
    """A row per class: the mean over its captions outside the test split, or else its name."""
    rows = labels.rows("train", "val")
    rows = capped(rows[captions.notna().to_numpy()[rows]], MOST_CAPTIONS, 0, labels.codes)
    texts = [*map(readable, labels.classes), *captions.iloc[rows]]
    meanings, captioned = np.split(encode_texts(texts, model), [len(labels.classes)])
    means = pd.DataFrame(captioned).groupby(labels.codes[rows]).mean()
    meanings[means.index] = means
    return meanings


def encode_texts(texts: list[str], model: str) -> np.ndarray:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise UserError("dendrogram.text_weight needs: pip install sentence-transformers") from None
    for on_disk in True, False:  # the network only when the model is not here yet
        try:
            encoder = SentenceTransformer(model, local_files_only=on_disk)
        except OSError:
            continue
        return encoder.encode(texts, normalize_embeddings=True, show_progress_bar=len(texts) > 2000)
    raise UserError(f"Cannot load {model}. Set dendrogram.text_model to a folder that holds it.")
