"""One class for each provider's batch API. Importing this package imports httpx, which is slow."""

from pytest_dcb.llm.batches.apis.anthropic import AnthropicBatches
from pytest_dcb.llm.batches.apis.base import BatchApi
from pytest_dcb.llm.batches.apis.gemini import GeminiBatches
from pytest_dcb.llm.batches.apis.openai import OpenAiBatches

APIS: dict[str, type[BatchApi]] = {"openai": OpenAiBatches, "anthropic": AnthropicBatches, "gemini": GeminiBatches}
