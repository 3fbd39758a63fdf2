"""How often one address may ask."""

import time

from cachetools import LRUCache
from starlette.requests import HTTPConnection

# Requests a second from one address, and the burst allowed. A whole school may share an address.
RATES = {
    "reading": (2000, 4000),
    "ablation": (5, 100),
    "picture": (100, 1000),
    "drawing": (100, 1000),
    "sign-in": (5, 50),
}
MOST_BUCKETS = 4096


class TokenBucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self.per_second, self.burst = per_second, burst
        self.tokens, self.checked = burst, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.tokens = min(self.burst, self.tokens + (now - self.checked) * self.per_second)
        self.checked = now
        allowed = self.tokens >= 1
        self.tokens -= allowed
        return allowed


class RateLimits:
    """A bucket for each address and kind of request. Only the event loop uses it."""

    def __init__(self) -> None:
        self._buckets: LRUCache[tuple[str, str], TokenBucket] = LRUCache(MOST_BUCKETS)

    def allow(self, connection: HTTPConnection, kind: str) -> bool:
        key = connection.client.host if connection.client else "", kind
        if key not in self._buckets:
            self._buckets[key] = TokenBucket(*RATES[kind])
        return self._buckets[key].take()
