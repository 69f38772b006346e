"""`carmel serve`, and the pipeline through a real worker."""

import os
import re
import subprocess
import sys
from pathlib import Path

from scripts.serving import (
    add_work,
    address_in,
    api_client,
    carmel,
    created,
    descendants,
    finished_jobs,
    serving,
    wait_for,
)
from tests.site.server import environment
from tests.support import DEMO, RIVER_BANK


def make_corpus(api):
    project = created(api, "projects", name="Travels")
    work = add_work(api, project, en=DEMO["en"].encode(), fr=DEMO["fr"].encode())
    assert {job["state"] for job in finished_jobs(api, project)} == {"done"}
    assert f"Synset={RIVER_BANK}" in api.get(f"works/{work}/export/conllu/").text


def run_the_api_examples(api, address, folder):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    shell, python = re.findall(r"(?s)```(?:sh|python)\n(.*?)```", page)
    for language in ("en", "fr"):
        (folder / f"{language}.txt").write_text(DEMO[language])
    token = api.headers["Authorization"].split()[1]
    options = {
        "cwd": folder,
        "env": {"PATH": os.environ["PATH"], "CARMEL": address, "TOKEN": token},
    }
    subprocess.run(["bash", "-ec", shell], check=True, **options)
    assert "<seg>Le fleuve</seg>" in (folder / "candide.tmx").read_text()
    return subprocess.check_output([sys.executable, "-c", python], text=True, **options)


def test_one_command_runs_everything_and_ctrl_c_stops_it(tmp_path, nltk_data):
    env, log = environment(tmp_path / "home", NLTK_DATA=nltk_data), tmp_path / "log"
    with serving(env, log) as server:
        address = address_in(log)
        assert f"{address}/setup/" in log.read_text()
        assert "already running" in carmel(env, "serve", "--port", "0").stderr
        with api_client(env, address, "tester") as api:
            make_corpus(api)
            assert "['rive']" in run_the_api_examples(api, address, tmp_path)
            too_large = {"data": {"language": "en"}, "files": {"file": bytes(60_000_000)}}
            assert "50 MB at most" in api.post("works/1/documents/", **too_large).json()["detail"]
            assert all(api.get(f"{address}/healthz").json().values())
        processes = descendants(server.pid)
    assert server.returncode == 0
    wait_for(lambda: not any(descendants(pid) for pid in processes), 5)
    assert (tmp_path / "home/secret_key").stat().st_mode & 0o077 == 0
