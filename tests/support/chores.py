from core.custody import retention


def enforce_retention():
    for work in retention.ROUNDS:
        work()
