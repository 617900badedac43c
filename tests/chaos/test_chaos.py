import json

from tests.chaos.run import run


def test_nothing_is_lost_doubled_or_stuck_after_every_kind_of_fault():
    outcome = run(faults=14, seed=0)
    assert outcome.faults.total() == 14
    assert outcome.findings == {name: [] for name in outcome.findings}
    assert outcome.retries > 0
    assert all("message" in json.loads(line) for line in outcome.logs.splitlines())


def test_the_checks_fail_on_a_store_that_does_not_persist():
    findings = run(faults=1, seed=0, durable=False, kinds=["kill -9 of the store"]).findings
    assert len(findings["lost"]) > 50
    assert findings["stream gaps"]
