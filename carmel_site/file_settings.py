"""For the commands that work on files alone. Without the apps, they start in half the time."""

from carmel_site.home import carmel_home

CARMEL_HOME = carmel_home()
INSTALLED_APPS = ["carmel_site"]
USE_I18N = False
