import sys

import plumbing


def nothing_yet(request: plumbing.Request) -> plumbing.Response:
    return plumbing.Response(501, {"error": "unbuilt", "path": request.path})


if __name__ == "__main__":
    if sys.argv[1:] != ["serve"]:
        raise SystemExit("say serve")
    plumbing.serve_http(nothing_yet)
