"""What a call costs: by the endpoint's own price, or else by the table that genai-prices ships."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from engram.events import Usage
from engram.settings import Endpoint, Price

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider


@dataclass(frozen=True)
class Surcharges:
    """What an answer says about its bill beyond the token counts. Only the table prices these."""

    hour_cache_write_tokens: int = 0
    web_searches: int = 0
    tier: dict[str, str] = field(default_factory=dict)  # such as service_tier: priority


def cost_of(
    endpoint: Endpoint, usage: Usage | None, model: str | None = None, surcharges: Surcharges | None = None
) -> float | None:
    """US dollars, or None when unknown. `model` is the one requested, if not the endpoint's own."""
    if usage is None:
        return None
    name = _name(endpoint, model)
    if endpoint.price and name == endpoint.name:
        return _at_own_price(endpoint.price, usage)
    listed = _listed(endpoint.provider, endpoint.base_url, name)
    return _at_listed_price(*listed, usage, surcharges or Surcharges()) if listed else None


def has_price(endpoint: Endpoint, model: str | None = None) -> bool:
    return cost_of(endpoint, Usage(context_tokens=1, output_tokens=1), model) is not None


def context_window(endpoint: Endpoint) -> int | None:
    if endpoint.context_window:
        return endpoint.context_window
    listed = _listed(endpoint.provider, endpoint.base_url, endpoint.name)
    return listed[1].context_window if listed else None


def _name(endpoint: Endpoint, model: str | None) -> str:
    return (model or endpoint.model).removeprefix(f"{endpoint.provider}:")


def _at_own_price(price: Price, usage: Usage) -> float:
    uncached = usage.context_tokens - usage.cache_read_tokens - usage.cache_write_tokens
    return (
        uncached * price.input
        + usage.cache_read_tokens * (price.input if price.cache_read is None else price.cache_read)
        + usage.cache_write_tokens * (price.input if price.cache_write is None else price.cache_write)
        + usage.output_tokens * price.output
    ) / 1e6


def _at_listed_price(
    provider: "Provider", model: "ModelInfo", usage: Usage, surcharges: Surcharges
) -> float | None:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.context_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        cache_write_1h_tokens=surcharges.hour_cache_write_tokens or None,
        web_searches=surcharges.web_searches or None,
    )
    try:
        bill = model.calc_price(counts, provider, price_context=surcharges.tier)
    except ValueError:  # counts that contradict each other
        return None
    # The table has rows with no prices, which it adds up to zero.
    return float(bill.total_price) or None


@lru_cache(maxsize=256)
def _listed(provider: str, base_url: str | None, name: str) -> "tuple[Provider, ModelInfo] | None":
    """The table's row. Behind a base URL, the address decides whose prices hold, never the name."""
    if base_url and not base_url.startswith("https://"):
        return None  # a local server: spare the second that the table takes to load
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider_model(name, None, None if base_url else provider, base_url)
    except LookupError:
        return None
