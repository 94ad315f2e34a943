"""The models that Weilu downloads."""

from dataclasses import dataclass
from typing import Literal

from providers.ports import Language


@dataclass(frozen=True)
class Model:
    folder: str
    """Under the cache. Rename it whenever its files or their conversion change."""
    title: str
    repository: str
    revision: str
    files: tuple[str, ...]
    megabytes: int
    conversion: Literal["bert", "whisper"] | None = None


EMBEDDER = Model(
    folder="multilingual-minilm-l12-v2-int8",
    title="the text embedder (multilingual MiniLM)",
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files=("config.json", "sentencepiece.bpe.model", "model.safetensors"),
    megabytes=476,
    conversion="bert",
)
WHISPER = Model(
    folder="whisper-small-int8",
    title="the speech recogniser (Whisper small)",
    repository="openai/whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    files=("config.json", "generation_config.json", "tokenizer.json", "model.safetensors"),
    megabytes=970,
    conversion="whisper",
)
SENSE_VOICE = Model(
    folder="sense-voice-2024-07-17-int8",
    title="the Chinese speech recogniser (SenseVoice)",
    repository="csukuangfj/sherpa-onnx-sense-voice-zh-en-ja-ko-yue-2024-07-17",
    revision="main",
    files=("tokens.txt", "model.int8.onnx"),
    megabytes=240,
)


def _piper(title: str, path: str, name: str) -> Model:
    return Model(
        folder=f"piper-{name}",
        title=title,
        repository="rhasspy/piper-voices",
        revision="787e2bde51f316fdd6727dbe37b765f37c766413",
        files=(f"{path}/{name}.onnx.json", f"{path}/{name}.onnx"),
        megabytes=64,
    )


ENGLISH_VOICE = _piper("the English voice (Piper)", "en/en_US/ljspeech/medium", "en_US-ljspeech-medium")
CHINESE_VOICE = _piper("the Chinese voice (Piper)", "zh/zh_CN/huayan/medium", "zh_CN-huayan-medium")


def voice(language: Language) -> Model:
    return ENGLISH_VOICE if language == "en" else CHINESE_VOICE
