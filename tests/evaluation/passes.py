from opsconfig.evaluation import lineup, runs, suite
from opsconfig.evaluation.models import Run


def passed(bundle):
    """Opens the gate without playing anything, for tests of what comes after it."""
    run = runs.begin(bundle, suite.required())
    run.state, run.providers = Run.State.PASSED, lineup.remote(bundle)
    run.save()
    return run
