from msgspec import Struct, field

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Sampling
from glimmer_desktop.ledger.identity import identity_of


class Before(Struct):
    name: str


class After(Struct, kw_only=True):
    limit: float = 0.5
    name: str
    labels: list[str] = field(default_factory=list)


def test_a_new_field_changes_an_identity_only_when_it_is_used():
    was = identity_of([{"inner": Before("a")}], 8)
    assert identity_of([{"inner": After(name="a", limit=float("0.5"))}], 8) == was
    assert identity_of([{"inner": After(name="a", limit=0.6)}], 8) != was
    assert identity_of([{"inner": After(name="a", labels=["b"])}], 8) != was


def test_a_configuration_has_the_id_that_format_1_gave_it():
    settings = RunSettings(sampling=Sampling(top_k=40))
    assert Configuration.of(RuntimeFacts(model="a"), settings).id == "9036fbe8"
