"""What a run was asked to do. The names are those of the command line and of the config file."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, NonNegativeFloat, PositiveInt, field_validator

from engram.events import Record, Role

BASELINE = "baseline"
PLACEBO = "placebo"
MOST_REPEATS = 10_000
PositiveFloat = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Price(Record):
    """US dollars per million tokens. Cache prices default to the input price."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None


class Endpoint(Record):
    """A model and how to reach it. It holds the name of the key's variable, never the key."""

    model: str
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    context_window: PositiveInt | None = None
    max_output_tokens: PositiveInt | None = None
    stream: bool = True
    read_timeout_seconds: PositiveFloat = 600
    max_tries: PositiveInt = 8
    parameters: dict[str, JsonValue] = Field(default_factory=dict)  # added to each request's body

    @field_validator("model")
    @classmethod
    def _names_a_provider(cls, model: str) -> str:
        provider, _, name = model.partition(":")
        if provider not in ("openai", "anthropic") or not name:
            raise ValueError(f"{model!r} must read openai:NAME or anthropic:NAME")
        return model

    @field_validator("base_url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://")):
            raise ValueError(f"{url!r} must start with http:// or https://")
        return url

    @property
    def provider(self) -> Literal["openai", "anthropic"]:
        return "openai" if self.model.startswith("openai:") else "anthropic"

    @property
    def name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def key_variable(self) -> str | None:
        """A provider's usual variable is read for the provider's own address alone."""
        if self.api_key_env or self.base_url:
            return self.api_key_env
        return f"{self.provider.upper()}_API_KEY"


class Limits(Record):
    """For everything in an agent's sandbox together."""

    memory_mb: PositiveInt = 4096
    processes: PositiveInt = 512
    file_mb: PositiveInt = 2048  # for each file


class Settings(Record):
    tasks: str = "learning"
    agent: str = "reference"
    agent_options: dict[str, JsonValue] = Field(default_factory=dict)  # each agent validates its own
    roles: dict[Role, Endpoint] = Field(default_factory=dict)  # with no "user", the user is scripted
    banks: dict[str, str] = Field(default_factory=dict)  # arm to the folder that it was copied from
    placebo: bool = False
    preload_skills: bool = False
    point_at_skills: bool = False
    evolve: str | None = None
    batch_size: PositiveInt = 5
    repeats: int = Field(default=1, gt=0, le=MOST_REPEATS)
    seed: int = 0
    concurrency: PositiveInt | None = None
    max_minutes: PositiveFloat | None = None
    max_tokens: PositiveInt | None = None
    max_cost: PositiveFloat | None = None
    max_requests: PositiveInt | None = None  # model requests in flight, over the whole run
    sandbox: Literal["bwrap", "none"] = "bwrap"
    limits: Limits = Limits()
    cluster: str | None = None
