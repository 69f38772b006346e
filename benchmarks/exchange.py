"""A treebank goes in and comes out, through the API."""

import time
from pathlib import Path

from benchmarks.site import files, new_site, run_jobs


def report(data: Path) -> None:
    with new_site() as site:
        for name in ("test-ewt", "train-ewt"):  # the first also loads the code
            project, start = site.new_project(), time.process_time()
            work = site.upload(project, name, en=files(*data.glob(f"treebanks/en/{name}.*")))
            run_jobs(1)
            (document,) = site.get(f"works/{work}/documents")["results"]
            print(f"{name}, {document['word_count']:,} words")
            print(f"  import: {time.process_time() - start:.2f} CPU s")
            run_jobs()
            start = time.process_time()
            size = sum(map(len, site.export(f"works/{work}")))
            print(f"  export: {time.process_time() - start:.2f} CPU s, {size:,} bytes")
