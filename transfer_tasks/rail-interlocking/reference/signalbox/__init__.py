# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The interlocking of a model railway."""
