from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "opsconfig.evaluation"
