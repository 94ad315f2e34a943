import re


def states(report):
    return {name: state for state, name in re.findall(r"^(\w+) +([\w-]+)", report, re.MULTILINE)}


def test_a_stopped_installation_is_healthy(weilu):
    doctor = weilu.run("doctor")
    assert doctor.code == 0, doctor.stdout
    expected = {"database": "verified", "broker": "verified", "worker": "off", "scheduler": "off", "e-mail": "off"}
    assert expected.items() <= states(doctor.stdout).items()


def test_it_reports_on_the_rest_when_servers_are_unreachable(new_weilu, closed_port):
    doctor = new_weilu.run(
        "doctor",
        DATABASE_URL=f"postgresql://weilu:hidden-words@127.0.0.1:{closed_port}/weilu",
        REDIS_URL=f"redis://:hidden-words@127.0.0.1:{closed_port}/0",
        EMAIL_URL=f"smtp://me:hidden-words@127.0.0.1:{closed_port}",
    )
    assert doctor.code == 1
    expected = {"database": "FAILED", "broker": "FAILED", "e-mail": "FAILED", "storage": "verified"}
    assert expected.items() <= states(doctor.stdout).items()
    assert "hidden-words" not in doctor.stdout + doctor.stderr
    assert "Traceback" not in doctor.stderr


def test_a_password_that_breaks_its_url_is_not_shown(new_weilu, closed_port):
    doctor = new_weilu.run(
        "doctor",
        DATABASE_URL=f"postgresql://weilu:hidden-words@127.0.0.1:{closed_port}/weilu",
        REDIS_URL=f"redis://:hidden/words@127.0.0.1:{closed_port}/0",
    )
    assert states(doctor.stdout)["broker"] == "FAILED"
    assert "hidden" not in doctor.stdout + doctor.stderr
