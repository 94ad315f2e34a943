from django.urls import path

from opsconfig.console import metrics

urlpatterns = [path("metrics", metrics.metrics, name="metrics")]
