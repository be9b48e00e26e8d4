"""A misspelt or misplaced field is never ignored in silence."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common.errors import InputError
from catalog.planning.manifests.counting import read_manifests
from catalog.planning.manifests.paths import read_paths
from catalog.planning.notes import Notes
from tests.planning.builders import (
    apart_from,
    container,
    deployment,
    lines,
    on_nodes,
    read,
    spec,
    thing,
)
from tests.support import shared


def said(*objects):
    notes = Notes()
    read(*objects, notes=notes)
    return "\n".join(lines(notes))


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (deployment("x", None, replica=10), "spec.replica: no such field. Did you mean replicas?"),
        (deployment("x", None, Replicas=10), "Did you mean replicas?"),
        (deployment("x", None, replcias=10), "Did you mean replicas?"),
        (deployment("x", 1, spec(node_selector={})), "Did you mean nodeSelector?"),
        (deployment("x", 1, spec(initContainer=[])), "Did you mean initContainers?"),
        (deployment("x", 1, {"containers": [{"resource": {}}]}), r"containers\[0\].resource: no"),
        (deployment("x", 1, {"containers": [{"resources": {"request": {}}}]}), "mean requests?"),
        (deployment("x", 1, spec(affinity={"podAntiaffinity": {}})), "mean podAntiAffinity?"),
        (deployment("x", 1, spec(initContainers=[container(restartPolicy="always")])), "'always'"),
        (thing("LimitRange", "x", spec={"limits": [{"type": "container"}]}), "'container'"),
    ],
)
def test_a_near_miss_is_named(broken, message):
    with pytest.raises(InputError, match=message):
        read(broken)


def test_a_misplaced_or_unknown_field_is_noted():
    assert "replicas belongs in a controller's spec" in said(deployment("x", 1, spec(replicas=3)))
    assert "nodeSelector belongs in a pod's spec" in said(deployment("x", nodeSelector={}))
    assert "no such field: in.json, line 1: Deployment x: spec.colour" in said(
        deployment("x", colour="red")
    )


FREE_FORM = ("labels", "matchLabels", "requests", "limits")


def named_fields(value):
    for key in value if isinstance(value, dict) else ():
        yield value, key
        if key not in FREE_FORM:
            for inner in value[key] if isinstance(value[key], list) else [value[key]]:
                yield from named_fields(inner)


@settings(max_examples=300)
@given(st.integers(0, 1000), st.integers(0, 1000), st.sampled_from(["", "x", "xx"]))
def test_no_slip_in_any_name_is_silent(position, letter, typed):
    affinity = apart_from("web") | on_nodes([("size", "Gt", ["4"])])
    full = spec(affinity=affinity, initContainers=[container(ports=[{"hostPort": 80}])])
    web = json.loads(json.dumps(deployment("web", 2, full)))
    fields = list(named_fields(web))
    parent, key = fields[position % len(fields)]
    at = letter % len(key)
    slip = key[:at] + typed + key[at + 1 :]
    parent[slip] = parent.pop(key)
    try:
        assert slip == key or "Warning: ignored" in said(web)
    except InputError as error:
        assert slip in str(error) or key in str(error)


def test_real_manifests_draw_no_warning():
    notes = Notes()
    read_manifests(read_paths([str(shared("planning/workloads"))], notes), notes)
    assert "Warning: ignored" not in "".join(lines(notes))
