from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from carmel_site import database
from carmel_site.management.base import CarmelCommand
from corpora.projects import accounts


class Command(CarmelCommand):
    help = "Create an account, and print its API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, **options: Any) -> None:
        database.migrate()
        user = accounts.create_user(None, options["name"])
        self.stdout.write(accounts.create_token(user)[1])
        link = (settings.CARMEL_URL or "http://127.0.0.1:8000") + accounts.password_path(None, user)
        self.tell(f"To sign in to the pages, {user.username} chooses a password at {link}")
