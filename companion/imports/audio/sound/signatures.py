"""Telling a recording by its first bytes, whatever it is named."""

import re

HEAD_BYTES = 4096
SILK = b"#!SILK_V3"
SILK_WITHIN = 16
"""WeChat puts 0x02 before the signature, and some of its files have an AMR signature before that."""

BASE64 = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:data:[\w/+.-]{0,40};base64,)?(?=IyFTSUxLX1Yz|AiMhU0lMS19WM|IyFBTV[IJ])")
"""What precedes SILK, with or without 0x02, or AMR, in base64."""

_STILL_IMAGE = rb"hei[cxms]|hev[cxms]|m[is]f[12]|avi[fs]|crx "
_CONTAINERS = re.compile(
    b"|".join(
        [
            rb"\0...ftyp(?!%b)" % _STILL_IMAGE,
            rb"[\0-\x08]...(?:moov|mdat|wide|free|skip)",  # QuickTime from before ftyp
            rb"(?:RIFF|RF64)....(?:WAVE|AVI )",
            rb"FORM....AIF[FC]",
            rb"ID3[\x02-\x04]",
            rb"\0*\xff[\xe2-\xe5\xf0-\xf5\xf8-\xfd]",  # an MP3 or AAC frame; FF FE would be UTF-16
            rb"OggS\0|fLaC[\0\x80]|caff\0|FLV\x01|#!AMR(?:-WB)?\n",
            rb"\x1a\x45\xdf\xa3",  # Matroska and WebM
            rb"\x30\x26\xb2\x75\x8e\x66",  # WMA and WMV
            rb"\0\0\x01\xba",  # a DVD's or VCD's MPEG
            rb"(?:....)?\x47\x40[\0-\x1f].{185}(?:....)?\x47",  # a camcorder's transport stream
        ]
    ),
    re.DOTALL,
)


def is_silk(head: bytes) -> bool:
    return SILK in head[: SILK_WITHIN + len(SILK)] and head[:1] in (b"#", b"\x02")


def is_recording(head: bytes) -> bool:
    return is_silk(head) or bool(BASE64.match(head) or _CONTAINERS.match(head))
