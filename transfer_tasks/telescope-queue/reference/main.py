# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Entry point of the observing queue: main.py run [--zone ZONE] [--name NAME]."""

import sys

from dome.service import Service

import plumbing

if __name__ == "__main__":
    options = dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
    service = Service(plumbing.data_dir(), options.get("--name", "site"), options.get("--zone", "UTC"))
    plumbing.serve_lines(service.respond)
