"""The least that Django needs to serve HyperKitty without Mailman."""

import os

FOLDER = os.environ["HYPERKITTY_FOLDER"]
SECRET_KEY = "throwaway"
DEBUG = True
SITE_ID = 1
USE_TZ = True
TIME_ZONE = "UTC"
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
STATIC_ROOT = f"{FOLDER}/static"
LOGIN_URL = "account_login"
LOGOUT_URL = "account_logout"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{FOLDER}/archive.db"}}
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": f"{FOLDER}/index"}}
Q_CLUSTER = {"orm": "default", "timeout": 300, "retry": 360}
COMPRESS_ENABLED = False
# This is the server's own port, where no Mailman answers.
MAILMAN_REST_API_URL = "/".join(os.environ["HYPERKITTY_LIST_URL"].split("/")[:3])
MAILMAN_REST_API_USER = MAILMAN_REST_API_PASS = MAILMAN_ARCHIVER_KEY = "unused"
INSTALLED_APPS = [
    *(f"django.contrib.{app}" for app in "auth contenttypes sessions sites messages staticfiles humanize".split()),
    *"hyperkitty django_mailman3 rest_framework django_gravatar compressor haystack django_extensions django_q".split(),
    *"allauth allauth.account allauth.socialaccount".split(),
]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.AppDirectoriesFinder", "compressor.finders.CompressorFinder"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django_mailman3.context_processors.common",
    "hyperkitty.context_processors.common",
]
TEMPLATES = [
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": PROCESSORS}}
]
