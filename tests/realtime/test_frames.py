import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.ports import Unreadable
from providers.realtime import frames
from providers.realtime.wire import MAX_MESSAGE_BYTES
from tests.support.realtime_servers.doubao import frame, sized

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
numbers = st.integers(0, 2**32 - 1)
shapes = st.fixed_dictionaries(
    {
        "session": st.none() | st.binary(max_size=40),
        "audio": st.booleans(),
        "zipped": st.booleans(),
        "sequence": st.none() | numbers,
    }
)


def test_start_connection_is_the_published_vector():
    assert frames.pack(frames.CLIENT_JSON, 1, None, b"{}") == bytes.fromhex("11141000 00000001 00000002 7B7D")


@seeded
@given(numbers, st.binary(max_size=200), shapes)
def test_every_shape_of_server_frame_is_read(event, payload, shape):
    read = frames.unpack(frame(event, payload, **shape))
    assert (read.event, read.payload, read.kind) == (event, payload, 11 if shape["audio"] else 9)


@seeded
@given(st.binary(min_size=1, max_size=60), shapes, st.data())
def test_a_damaged_frame_is_read_or_refused_and_never_crashes(payload, shape, data):
    whole = frame(352, payload, **shape)
    place = data.draw(st.integers(0, len(whole) - 1))
    with pytest.raises(Unreadable):
        frames.unpack(whole[:-1])
    for damaged in (whole[:place], whole[:place] + data.draw(st.binary(max_size=4)) + whole[place + 1 :]):
        with suppress(Unreadable):
            assert len(frames.unpack(damaged).payload) <= MAX_MESSAGE_BYTES


def test_an_error_frame_gives_its_code_past_a_longer_header():
    assert frames.unpack(bytes.fromhex("12f01000 aabbccdd 0000002a") + sized(b"{}")).error_code == 42


@pytest.mark.parametrize("payload", [gzip.compress(bytes(2 * MAX_MESSAGE_BYTES)), b"not gzip"], ids=["bomb", "corrupt"])
def test_bad_gzip_is_refused(payload):
    with pytest.raises(Unreadable, match="gzip"):
        frames.unpack(bytes.fromhex("11941100 00000226") + sized(b"id") + sized(payload))
