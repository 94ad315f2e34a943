from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    """Takes the place of `django.contrib.admin` among the installed apps."""

    default_site = "opsconfig.console.site.ConsoleSite"
