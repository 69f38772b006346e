"""The `carmel` command."""

import io
import os
import sys
from importlib.metadata import version

USAGE = """\
Carmel turns books and their translations into a reviewed, tagged, aligned corpus.

  carmel serve [--demo]              run the site, a worker and the scheduler
  carmel process fr=A en=B -o DIR    tag, align and export files, with no server
  carmel read FILE                   print a file's sentences
  carmel tag FILE --language L       print CoNLL-U
  carmel train_tagger FILE… -o M …   train a tagger
  carmel align_sentences A B …       print beads
  carmel align_words PAIRS …         print word links
  carmel evaluate LAYER GOLD FOUND   score tags, senses, beads or links
  carmel install wordnets|encoder    install a resource
  carmel prepare                     compile the kernels now
  carmel backup FILE, restore FILE   save the whole instance, and bring it back
  carmel add_user NAME               create an account, and print its API token

`carmel COMMAND --help` explains one. `carmel help` also lists Django's own commands."""
_FILE_COMMANDS = ("read", "tag", "train_tagger", "align_sentences", "align_words", "evaluate")
SETTINGS = dict.fromkeys((*_FILE_COMMANDS, "prepare"), "file_settings") | {
    "process": "scratch_settings"
}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in ("-h", "--help", "--version"):
        print(version("carmel") if command == "--version" else USAGE)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # whatever the locale
    os.environ["DJANGO_SETTINGS_MODULE"] = f"carmel_site.{SETTINGS.get(command, 'settings')}"
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["carmel", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
