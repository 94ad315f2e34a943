"""One turn through xiaozhi-sdk, a client written by others: OTA_URL MAC PCM_FILE. It prints what it heard, as JSON."""

import asyncio
import json
import sys
from pathlib import Path
from unittest import mock

# The SDK would load a libopus that it bundles. Imported first, opuslib takes the system's.
import opuslib  # noqa: F401
import xiaozhi_sdk.ota

FRAME_BYTES = 1920


async def main(ota_url, mac, pcm):
    assert ota_url.startswith("http://127.0.0.1:")
    messages, stopped = [], asyncio.Event()

    async def take(message):
        messages.append(message)
        if message.get("state") in ("stop", "close"):
            stopped.set()

    client = xiaozhi_sdk.XiaoZhiWebsocket(take, ota_url=ota_url, audio_sample_rate=16_000)
    if connected := await client.init_connection(mac):
        for start in range(0, len(pcm), FRAME_BYTES):
            await client.send_audio(pcm[start : start + FRAME_BYTES].ljust(FRAME_BYTES, b"\0"))
        await client.send_silence_audio(2)
        await asyncio.wait_for(stopped.wait(), 60)
    await client.close()
    peaks = [int(frame.max()) for frame in client.output_audio_queue]
    print(json.dumps({"connected": connected, "messages": messages, "peaks": peaks}))


if __name__ == "__main__":
    # Its get_ip opens a socket towards an outside address.
    with mock.patch.object(xiaozhi_sdk.ota, "get_ip", return_value="127.0.0.1"):
        asyncio.run(main(sys.argv[1], sys.argv[2], Path(sys.argv[3]).read_bytes()))
