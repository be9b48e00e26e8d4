"""The CPU time that a build spends on its JSON files, and the size of the largest."""

import gzip
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.common.marts import marts
from catalog.pipeline.publishing import json_files, type_files
from catalog.releases.open import open_release

release = open_release()
index = json.loads(release.file("json/index.json").read_bytes())
charts = [name.removeprefix("json/") for name in release.files if name.startswith("json/history/")]
marts()  # a build has read them by then
with TemporaryDirectory() as folder:
    connection = release.connect()
    release.open_history(connection)
    started = time.process_time()
    json_files.write_files(connection, Path(folder), index)
    print(f"JSON files: {time.process_time() - started:.2f} s of CPU (target 1.5 s)")
    started = time.process_time()
    type_files.write(connection, Path(folder), index, json_files.FORMAT, charts)
    print(f"Types files: {time.process_time() - started:.2f} s of CPU (target 1.5 s)")
    sizes = {p: len(gzip.compress(p.read_bytes(), 6)) for p in Path(folder).glob("json/**/*.json")}
    largest = max(sizes, key=lambda path: sizes[path])
    name = largest.relative_to(folder)
    print(f"Largest, gzipped: {sizes[largest] / 1000:.0f} KB, {name} (target 100 KB)")
