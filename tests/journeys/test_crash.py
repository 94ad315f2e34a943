from tests.launcher.installation import alive, eventually
from tests.support.call_client import Tablet

WORDS = "我最爱听越剧。"
LATER = """
from datetime import timedelta
from companion import intake
from core import clock, jobs
from core.models import Turn
from memory.models import Memory
with clock.at(clock.now() + intake.ABANDONED_AFTER + timedelta(seconds=1)):
    intake.sweep()
    call = Turn.objects.filter(text__contains="越剧").first().conversation_id
    jobs.run(jobs.waiting().get(kind=intake.EXTRACT, target_id=call).pk)
print(Turn.objects.filter(text__contains="越剧", speaker="elder").count())
print(Memory.objects.filter(content__contains="越剧").count())
"""


def test_a_saved_turn_survives_the_killing_of_everything_and_is_extracted_afterwards(weilu):
    running = weilu.up("--demo")
    tablet = Tablet(f"http://127.0.0.1:{running.port}")
    assert weilu.run("pair", tablet.code, "--elder", "demo").code == 0
    with tablet.call() as call:
        call.send(type="text", text=WORDS)
        call.expect("heard")
        everything = [*running.descendants(), weilu.server("postgres"), *weilu.server("postgres").children()]
        running.process.kill()
        for process in alive(everything):
            process.kill()
        call.drop()
    eventually(lambda: not alive(everything))

    assert weilu.python(LATER).finish().stdout.split() == ["1", "1"]
