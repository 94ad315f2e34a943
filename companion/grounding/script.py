"""Puts a claim back in the Chinese script that she used."""

from difflib import SequenceMatcher

from providers.ports import Language
from providers.text import HAN, fold, in_script


def in_her_script(text: str, hers: str, language: Language) -> str:
    """Her own characters where the text repeats them, since conversion alone cannot tell 臺 from 台 or 麵 from 面."""
    if set(HAN.findall(text)) <= set(hers):
        return text
    if in_script(hers, "zh-Hans") != hers:
        language = "zh-Hant"
    elif language == "en" or (language == "zh-Hant" and in_script(hers, "zh-Hant") != hers):
        language = "zh-Hans"
    converted = in_script(text, language)
    chars = list(converted if len(converted) == len(text) else text)
    for at, her_at, size in SequenceMatcher(None, fold(text), fold(hers)).get_matching_blocks():
        for offset in range(size):
            if HAN.match(char := hers[her_at + offset]):
                chars[at + offset] = char
    return "".join(chars)
