"""Carmel as pip installs it, outside the checkout, for someone who is not root."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from scripts.serving import address_in, running, wait_for
from tests.support import BIN, DEMO, RIVER_BANK

ROOT = Path(__file__).parents[2]
USER = "nobody" if os.geteuid() == 0 else None
# Root's own Python may be in a folder that nobody else can enter.
PYTHON = "/usr/bin/python3" if USER else sys.executable


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def install(folder):
    """CARMEL_TEST_PACKAGE names something else to install with pip, such as a git+file:// URL."""
    python = folder / "env/bin/python"
    if package := os.environ.get("CARMEL_TEST_PACKAGE"):
        subprocess.run([PYTHON, "-m", "venv", folder / "env"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", package], check=True)
    else:
        subprocess.run([BIN / "uv", "build", "--quiet", "--out-dir", folder, ROOT], check=True)
        subprocess.run(
            [BIN / "uv", "venv", "--quiet", "--python", PYTHON, folder / "env"], check=True
        )
        command = [
            BIN / "uv",
            "pip",
            "install",
            "--quiet",
            "--compile-bytecode",
            "--python",
            python,
        ]
        subprocess.run(
            [*command, "-c", ROOT / "requirements.lock", *folder.glob("*.whl")], check=True
        )
    return folder / "env/bin/carmel"


def test_the_wheel_serves_the_demo_and_processes_files(folder, nltk_data):
    carmel, home = install(folder), folder / "home"
    shutil.copytree(nltk_data, home / "nltk_data")
    for code in ("en", "fr"):
        (home / f"{code}.txt").write_text(DEMO[code])
    if USER:
        subprocess.run(["chown", "-R", USER, home], check=True)
    env = {"HOME": str(home), "PATH": os.defpath, "CARMEL_OFFLINE": "1"}
    options = {"cwd": home, "env": env, "user": USER}

    with running([carmel, "serve", "--demo", "--port", "0"], log := folder / "log", **options):
        site = httpx.Client(
            base_url=address_in(log), trust_env=False, follow_redirects=True, timeout=60
        )
        site.get(link := re.search(r"\S+/setup/\S+", log.read_text())[0])
        passwords = dict.fromkeys(("password1", "password2"), "quiet-harbour-7")
        form = {"username": "admin", "csrfmiddlewaretoken": site.cookies["carmel_csrf"]}
        site.post(link, data=form | passwords).raise_for_status()

        def states():
            return {job["state"] for job in site.get("/api/v1/projects/1/jobs/").json()["results"]}

        wait_for(lambda: not states() & {"queued", "running"}, 400)
        assert states() == {"done"}
        page = site.get("/works/1/read/", headers={"Accept-Language": "fr"}).text
        assert "Se déconnecter" in page and "الميناء" in page
        styles = site.get("/static/carmel/site.css").text
        fonts = [f"/static/carmel/{path}" for path in re.findall(r'url\("?([^")]+)', styles)]
        for address in (*re.findall(r'"(/static/[^"]+)"', page), *fonts):
            site.get(address).raise_for_status()

    subprocess.run(
        [carmel, "process", "en=en.txt", "fr=fr.txt", "-o", "out"], check=True, **options
    )
    assert f"Synset={RIVER_BANK}" in (home / "out/en.conllu").read_text()
