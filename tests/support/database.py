from django.apps import apps


def everything_stored(*, except_models=()):
    """Every value in every table, as one text to search."""
    models = [model for model in apps.get_models() if model not in except_models]
    return "\n".join(
        str(value)
        for model in models
        for row in model._base_manager.values_list()
        for value in row
        if not isinstance(value, bytes | memoryview)
    )
