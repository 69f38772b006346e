"""The backup beside this file is from the first version. Every later one must restore it."""

import json
import zipfile
from hashlib import sha256
from pathlib import Path

from scripts.serving import address_in, api_client, carmel, created, finished_jobs, serving
from tests.site.server import embedded

STORED = Path(__file__).with_name("backup-format-1.zip")


def tables(path):
    with zipfile.ZipFile(path) as archive:
        return {
            name: list(map(json.loads, archive.read(name).splitlines()))
            for name in archive.namelist()
            if name.endswith(".jsonl")
        }


def test_the_oldest_backup_goes_whole_from_sqlite_to_postgresql_and_back(tmp_path, services):
    sites = [embedded(tmp_path / "first"), embedded(tmp_path / "team", **services.for_a_site())]
    sites.append(embedded(tmp_path / "last"))
    paths = [STORED, *(tmp_path / f"{number}.zip" for number in range(3))]
    for env, source, target in zip(sites, paths, paths[1:], strict=False):
        carmel(env, "restore", source).check_returncode()
        carmel(env, "backup", target).check_returncode()
    old, first, *later = map(tables, paths)
    assert later == [first, first]
    for name, rows in old.items():
        assert rows, name
        for then, now in zip(rows, first[name], strict=True):
            assert now | then == now, name

    team = sites[1]
    assert "not empty" in carmel(team, "restore", STORED).stderr
    joining = "Member.objects.create(project_id=1, role='owner', user=User.objects.last())"
    with serving(team, log := tmp_path / "log"), api_client(team, address_in(log), "new") as api:
        carmel(team, "shell", "-c", joining).check_returncode()
        assert {job["state"] for job in finished_jobs(api, 1)} == {"done"}
        assert "\tport\tharbour\tX\t" in api.get("works/1/export/conllu/").text
        assert api.get("projects/1/search/?q=bank&language=en").json()["count"] == 4
        assert api.get("models/1/file/").is_success
        frozen = sha256(api.get("snapshots/1/").content).hexdigest()
        assert frozen == old["exchange.snapshot.jsonl"][0]["sha256"]
        assert created(api, "projects/1/works", title="After the restore") == 2
