# From the checkout: docker build -f examples/cluster/Dockerfile -t engram .
FROM python:3.11-bookworm
RUN apt-get update && apt-get install -y bubblewrap git && rm -rf /var/lib/apt/lists/*
# Mounted, not copied: the sandbox masks the installed references, and no other copy is left.
RUN --mount=target=/source pip install --no-cache-dir /source "ray[default]"
