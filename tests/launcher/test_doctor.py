import re


def states(report):
    return {name: state for state, name in re.findall(r"^(\w+) +([\w-]+)", report, re.MULTILINE)}


def test_a_stopped_installation_is_healthy(weilu):
    doctor = weilu.run("doctor")
    assert doctor.code == 0, doctor.stdout
    expected = {"database": "verified", "migrations": "verified", "worker": "absent", "scheduler": "absent"}
    assert expected.items() <= states(doctor.stdout).items()


def test_it_reports_on_the_rest_when_servers_are_unreachable(new_weilu, closed_port, tmp_path):
    doctor = new_weilu.run(
        "doctor",
        DATABASE_URL=f"postgresql://weilu:hidden-words@127.0.0.1:{closed_port}/weilu",
        # The slash should have been escaped: the parser takes "hidden" for a port, and quotes it.
        REDIS_URL=f"redis://:hidden/words@127.0.0.1:{closed_port}/0",
        EMAIL_URL=f"smtp://me:hidden-words@127.0.0.1:{closed_port}",
        WEILU_CACHE=str(tmp_path / "no-models"),
    )
    assert doctor.code == 1
    expected = {
        "database": "failed",
        "broker": "failed",
        "worker": "untried",
        "e-mail": "failed",
        "storage": "verified",
    }
    assert expected.items() <= states(doctor.stdout).items()
    assert "hidden" not in doctor.stdout + doctor.stderr
    assert "Traceback" not in doctor.stderr
