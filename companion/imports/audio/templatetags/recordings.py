from django import template

from companion.imports.audio import uploading

register = template.Library()


@register.simple_tag
def piece_size() -> str:
    return str(uploading.PIECE_BYTES)
