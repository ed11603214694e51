"""One pass over the stored images, for all that the audit needs of their pixels."""

import numpy as np
import pandas as pd
from PIL import Image

from pixgrove.audit.quality import MEASURES, measure
from pixgrove.images.store import ImageStore
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress


def look_at(store: ImageStore) -> tuple[np.ndarray, pd.DataFrame]:
    """Each image as a small grey square, and its measures of quality."""
    count, side = len(store.names), 64 if store.side > 45 else 32
    squares = store.room(side, side)
    measures = np.empty((count, len(MEASURES)))

    def look(span: slice) -> None:
        for row in range(count)[span]:
            picture = store.grey(row)
            measures[row] = measure(np.asarray(picture))
            squares[row] = np.asarray(picture.resize((side, side), Image.Resampling.HAMMING))

    chunks = spans(count, 256)
    list(progress("Measuring images", parallel_map(look, chunks), len(chunks)))
    return squares, pd.DataFrame(measures, columns=MEASURES)
