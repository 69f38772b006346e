import os
import sys

from django.core.wsgi import get_wsgi_application

from carmel_site.preparation import preload_for_web

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "carmel_site.settings")

application = get_wsgi_application()
preload_for_web()
# A request makes twenty queries. Beside a thread that computes, each would wait 5 ms for its turn.
sys.setswitchinterval(0.0005)
