from types import SimpleNamespace

import pytest

import probekit
from probekit import Component, ProbekitError
from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry


def point(package, *components, fault=None):
    @probekit.hookimpl
    def probekit_components():
        if fault:
            raise fault
        return components

    plugin = type("Plugin", (), {"probekit_components": staticmethod(probekit_components)})
    return SimpleNamespace(name=package, dist=SimpleNamespace(name=package), load=plugin)


def metric(name, factory="probekit_plugins.metrics.selfsim:SelfSim"):
    return Component("metric", name, factory)


def test_a_faulty_plugin_is_reported_and_the_rest_work():
    missing = SimpleNamespace(
        name="x", dist=SimpleNamespace(name="no-import"), load=lambda: __import__("nowhere")
    )
    points = [missing, point("raises", fault=KeyError("k")), point("typo", Component("metrik", "m", dict))]
    registry = Registry([*points, point("good", metric("fine"))])
    assert [problem.split()[3] for problem in registry.problems] == ["no-import", "raises", "typo"]
    assert "Did you mean 'metric'" in registry.problems[2]
    assert registry.find("metric", "fine").package == "good"


def test_a_name_claimed_twice_goes_to_neither():
    registry = Registry([point("one", metric("same"), metric("own")), point("two", metric("same"))])
    with pytest.raises(ProbekitError, match="claimed by one and two"):
        registry.find("metric", "same")
    assert [entry.name for entry in registry.entries("metric")] == ["own"]


def test_a_built_in_name_keeps_its_meaning():
    registry = Registry([point("other", metric("selfsim")), point("probekit-core", metric("selfsim"))])
    assert registry.find("metric", "selfsim").package == "probekit-core"
    assert "other and probekit-core" in registry.problems[0]


def test_a_component_that_cannot_be_imported_names_its_package():
    with pytest.raises(ProbekitError, match="'late' in lazy failed to load"):
        Builder(Registry([point("lazy", metric("late", "nowhere:Thing"))])).build("metric", "late")


def test_a_plain_function_s_parameters_are_options():
    def make(power: int = 2):
        return SimpleNamespace(measure=lambda points, clustering: power)

    builder = Builder(Registry([point("plain", metric("made", make))]))
    assert builder.build("metric", {"name": "made", "power": 3}).component.measure(None, None) == 3
    with pytest.raises(ProbekitError, match="valid integer"):
        builder.build("metric", {"name": "made", "power": "3"})
