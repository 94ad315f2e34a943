import numpy as np

from companion.imports import life
from companion.imports.audio import joining
from companion.imports.audio.models import Passage, Upload
from companion.imports.audio.sound import packets
from companion.imports.models import Import
from core import clock

PAGES = {"import_voices": ("edit", "recording_id"), "import_marking": ("edit", "recording_id")}
API_PURPOSES = dict.fromkeys(("begin_upload", "add_upload_piece", "finish_upload", "mark_recording_voices"), "edit")
API_PURPOSES |= dict.fromkeys(("list_recording_passages", "read_passage_audio"), "edit")


def furnish(elder, daughter):
    source = Import.objects.create(elder=elder, uploaded_by=daughter, kind="recording", name="磁带.m4a", size=1)
    sound = packets.Packer().pack(np.zeros(10 * packets.PACKET, np.float32))
    passage = Passage.objects.create(source=source, start_ms=0, end_ms=600, sound=sound, heard=True, text="在河边。")
    life.offer(source, list(joining.lines(source)))
    upload = Upload.objects.create(elder=elder, user=daughter, name="磁带.wav", size=10, touched_at=clock.now())
    return {"recording_id": source.pk, "passage_id": passage.pk, "upload_id": upload.pk}
