"""Run benchmarks, and write each one's table where the docs have its marks.

Usage: python -m benchmarks DATA [NAME]...

DATA holds the folders caltech256, scenes and fashion-mnist. Without names, all but `scale` and
`cluster` run.
"""

import re
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.race import Track

USUAL = (
    *("whole_run", "embedding", "cleaning", "large_photos", "cnn", "convolution", "hog_bow"),
    *("kmeans", "classifiers", "neighbours", "mlp_grid", "growth", "merged_tokens", "findings"),
)

if len(sys.argv) < 2:
    sys.exit(__doc__)
for name in sys.argv[2:] or USUAL:
    with TemporaryDirectory() as work:
        text = import_module(f"benchmarks.{name}").run(
            Track(Path(sys.argv[1]).absolute(), Path(work))
        )
    print(text, flush=True)
    page = next(page for page in Path("docs").glob("*.md") if f"<!-- {name}" in page.read_text())
    before, _, after = re.split(f"<!-- /?{name} -->", page.read_text())
    page.write_text(f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->{after}")
