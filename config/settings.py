"""Every setting that an operator may change comes from the environment; docs/ops/running.md lists them."""

from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from config.home import assets, home, load_environment, secret_key

django_stubs_ext.monkeypatch()
load_environment()
env = environ.Env()


def _required(name: str) -> str:
    if value := env.str(name, default=""):
        return str(value)
    raise ValueError(f"{name} is not set")


DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", default="") or secret_key()

PUBLIC_URL = env.str("WEILU_PUBLIC_URL", default="").rstrip("/")
OPEN_SIGNUP = env.bool("WEILU_OPEN_SIGNUP", default=True)
ERASURE_LEDGER = home() / (env.str("WEILU_LEDGER", default="") or "erasures.jsonl")
SILENT_AFTER_DAYS = env.int("WEILU_SILENT_AFTER_DAYS", default=3)
# 0 keeps them until someone erases them.
KEEP_DAYS = {
    kind: env.int(f"WEILU_KEEP_{kind.upper()}_DAYS", default=days)
    for kind, days in {"audio": 0, "conversations": 0, "access_log": 365, "history": 0}.items()
}

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("WEILU_ALLOWED_HOSTS", default=[])]
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Probes and hardware may reach a process directly, and follow no redirect.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$", r"^ota(/|$)"]
    SECURE_HSTS_SECONDS = env.int("WEILU_HSTS_SECONDS", default=365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# Parts of a package that have tables, pages and API routes of their own.
FEATURES = [
    "opsconfig.console",
    "opsconfig.evaluation",
    "companion.care",
    "companion.guide",
    "companion.hints",
    "companion.imports",
    "companion.imports.audio",
    "companion.privacy",
    "companion.safety",
    "stories.album",
    "stories.books",
    "stories.family",
    "stories.listening",
    "memory.graph",
    "memory.observations",
    "memory.search",
    "memory.viking",
    "core.notifications",
    "core.roster",
    "core.support",
    "core.usage",
]
INSTALLED_APPS = [
    "config",
    "devices",
    "opsconfig",
    "companion",
    "stories",
    "memory",
    "core",
    *FEATURES,
    "opsconfig.console.installed.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.work.tracing.tracing_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "core.visits.logging_visits",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets() / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [assets() / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = home() / "media"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "core.media.folder.Folder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if S3_BUCKET := env.str("WEILU_S3_BUCKET", default=""):
    STORAGES["default"] = {
        "BACKEND": "core.media.bucket.Bucket",
        "OPTIONS": {
            "bucket_name": S3_BUCKET,
            "location": env.str("WEILU_S3_PREFIX", default="").strip("/"),
            "region_name": env.str("WEILU_S3_REGION", default="") or "us-east-1",
            "addressing_style": env.str("WEILU_S3_ADDRESSING", default="") or "path",
            "endpoint_url": _required("WEILU_S3_ENDPOINT"),
            "access_key": _required("WEILU_S3_ACCESS_KEY"),
            "secret_key": _required("WEILU_S3_SECRET_KEY"),
        },
    }

# The placeholders let tools that need no services import these settings.
DATABASES = {"default": env.db("DATABASE_URL", default="postgres://unset.invalid/weilu")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"] == "django.db.backends.postgresql":
    DATABASES["default"]["ENGINE"] = "core.database"
if env.bool("WEILU_DB_POOL", default=True):
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 20, "timeout": 10}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.str("REDIS_URL", default="redis://unset.invalid")

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = ["core.people.signin.ThrottledBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "signin"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "signin"
PASSWORD_RESET_TIMEOUT = 2 * 3600
OTP_TOTP_ISSUER = "Weilu"
# The sign-in throttle counts wrong codes with wrong passwords.
OTP_TOTP_THROTTLE_FACTOR = OTP_STATIC_THROTTLE_FACTOR = 0

# With no mail server, letters are left as files for whoever runs the machine.
EMAIL_CONFIGURED = bool(env.str("EMAIL_URL", default=""))
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = home() / "mail"
EMAIL_TIMEOUT = 15
if EMAIL_CONFIGURED:
    vars().update(env.email("EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("WEILU_FROM_EMAIL", default="weilu@localhost")

# Where `weilu up` listens. Links in alerts lead there when there is no public address.
LOCAL_URL = env.str("WEILU_LOCAL_URL", default="http://127.0.0.1:8000")
ALERT_PRIVATE_NETWORKS = env.list("WEILU_ALERT_PRIVATE_NETWORKS", default=[])
ALERT_ESCALATION_SECONDS = env.int("WEILU_ALERT_ESCALATION_SECONDS", default=180)
SMS_URL = env.str("WEILU_SMS_URL", default="")

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("zh-hant", "繁體中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [assets() / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "core.api.authentication.BearerAuthentication",
        "core.api.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["core.api.parsing.JsonObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.errors.respond",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Weilu API",
    "VERSION": "1",
    "DESCRIPTION": (
        "What the family portal does, for programs. Routes call an elder a *subject*. Make a token with "
        "`POST /api/v1/tokens` and send it as `Authorization: Bearer TOKEN`, or sign in to the portal in this browser."
    ),
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Names for the choices whose fields share a name.
    "ENUM_NAME_OVERRIDES": {
        "BoundaryKind": "companion.guide.models.Boundary.Kind",
        "FamilyQuestionState": "companion.guide.models.FamilyQuestion.State",
        "ConsentKind": "core.models.Consent.Kind",
        "DeviceKind": "devices.models.Device.Kind",
        "MemoryStatus": "memory.api.memories.LISTED_STATUSES",
        "ObservationKind": "memory.observations.models.Observation.Kind",
        "OrganisationKind": "core.models.Organisation.Kind",
        "SourceKind": "core.models.SourceKind",
        "StoryElementKind": "stories.models.StoryElement.Kind",
        "StoryState": "stories.models.StoryThread.State",
        "StoryStatus": "stories.models.StoryRevision.Status",
    },
}

CELERY_BROKER_URL = REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# Below the hour after which Redis delivers a message again.
CELERY_TASK_SOFT_TIME_LIMIT = 1500
CELERY_TASK_TIME_LIMIT = 1560
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# A nudge is never worth a wait: the sweep finds the job if the broker is away.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "max_retries": 0}

METRICS_TOKEN = env.str("WEILU_METRICS_TOKEN", default="")
LOG_FORMAT = "json" if env.str("WEILU_LOG_FORMAT", default="").lower() == "json" else "text"
# Libraries stay at warnings whatever this says: below that they log addresses and bodies.
LOG_LEVEL = "INFO" if env.str("WEILU_LOG_LEVEL", default="").lower() == "info" else "WARNING"
PACKAGES = ("config", "devices", "opsconfig", "companion", "stories", "memory", "core", "providers")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "core.logs.DiscreetFormatter"}, "json": {"()": "core.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, **{name: {"level": LOG_LEVEL} for name in PACKAGES}},
}
