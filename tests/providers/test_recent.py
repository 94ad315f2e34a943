from providers import recent


def test_a_result_is_reused_and_then_let_go_by_any_caches_next_miss(monkeypatch):
    worked = []
    first, second = recent.recent(8)(worked.append), recent.recent(8)(len)
    monkeypatch.setattr(recent, "KEPT_SECONDS", 10**9)
    first("散步"), first("散步")
    assert worked == ["散步"]
    monkeypatch.setattr(recent, "KEPT_SECONDS", -1)
    assert second("车床") == 2
    first("散步")
    assert worked == ["散步", "散步"]
