from datetime import timedelta

from companion.care import reminders
from core.access import Purpose, access_elder

PAGES = {
    **dict.fromkeys(("reminders", "week", "about_me", "visits"), ("view",)),
    **dict.fromkeys(("add_reminder", "add_birthday", "presence"), ("care",)),
    "memorial": ("manage",),
}
API_PURPOSES = dict.fromkeys(("add_reminder", "add_birthday", "remove_reminder", "set_presence"), "care")
API_PURPOSES |= {"download_archive": "manage"}


def furnish(elder, daughter):
    scope, today = access_elder(daughter, elder.pk, Purpose.CARE), reminders.today(elder)
    reminders.add(scope, text="下午把被子收进来", day=today)
    reminders.add_birthday(scope, whose="", month=3, day=8, lunar=True)
    return {"reminder_id": reminders.add(scope, text="上午十点社区有人来理发", day=today + timedelta(days=3)).pk}
