# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""An observing queue that keeps its promises."""
