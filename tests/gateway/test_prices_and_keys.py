import pytest

from engram.errors import InputError
from engram.events import Usage
from engram.gateway.keys import read_keys
from engram.gateway.prices import Surcharges, context_window, cost_of, has_price
from engram.settings import Endpoint, Price

USAGE = Usage(context_tokens=100, output_tokens=7, cache_read_tokens=40, cache_write_tokens=10)
SONNET = Endpoint(model="anthropic:claude-sonnet-4-5")


def test_listed_prices():
    assert cost_of(SONNET, USAGE) == pytest.approx((50 * 3 + 40 * 0.3 + 10 * 3.75 + 7 * 15) / 1e6)
    assert cost_of(SONNET, USAGE, surcharges=Surcharges(10, 1)) == pytest.approx(
        (50 * 3 + 40 * 0.3 + 10 * 6 + 7 * 15) / 1e6 + 0.01
    )
    assert context_window(SONNET) == 200_000
    gpt = Endpoint(model="openai:gpt-5")
    assert cost_of(gpt, USAGE, surcharges=Surcharges(tier={"service_tier": "priority"})) == pytest.approx(
        2 * cost_of(gpt, USAGE)
    )


def test_an_own_price_holds_for_the_own_model_alone():
    endpoint = SONNET.model_copy(update={"price": Price(input=2, output=10, cache_read=0)})
    assert cost_of(endpoint, USAGE) == pytest.approx((60 * 2 + 7 * 10) / 1e6)
    assert cost_of(endpoint, USAGE, "claude-haiku-4-5") == pytest.approx((50 + 4 + 12.5 + 35) / 1e6)
    assert cost_of(endpoint, USAGE, "no-such-model") is None


@pytest.mark.parametrize(
    ("model", "base_url", "known"),
    [
        ("openai:gpt-4o", None, True),
        ("openai:gpt-4o", "https://api.openai.com/v1", True),
        ("openai:gpt-4o", "https://models.example/v1", False),
        ("openai:gpt-4o", "http://127.0.0.1:8000/v1", False),
        ("openai:no-such-model", None, False),
    ],
)
def test_an_unknown_price_is_none_and_never_free(model, base_url, known):
    endpoint = Endpoint(model=model, base_url=base_url)
    assert has_price(endpoint) is known
    assert (cost_of(endpoint, USAGE) is not None) is known


def test_only_named_keys_are_read():
    local = Endpoint(model="openai:m", base_url="http://127.0.0.1:8000")
    environ = {"OPENAI_API_KEY": "unused", "ANTHROPIC_API_KEY": "secret\r\n"}
    assert read_keys([local, SONNET], environ) == {"ANTHROPIC_API_KEY": "secret"}


@pytest.mark.parametrize("environ", [{}, {"ANTHROPIC_API_KEY": " "}, {"ANTHROPIC_API_KEY": "a\nb"}])
def test_a_missing_or_broken_key_names_its_variable(environ):
    with pytest.raises(InputError, match="ANTHROPIC_API_KEY"):
        read_keys([SONNET], environ)


def test_a_key_given_in_place_of_its_variable_is_not_repeated():
    with pytest.raises(InputError, match="not the key") as caught:
        read_keys([Endpoint(model="openai:m", api_key_env="sk-secret")], {})
    assert "sk-secret" not in str(caught.value)
