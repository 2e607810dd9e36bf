from treasury import db, routes

import plumbing

if __name__ == "__main__":
    db.install()
    plumbing.serve_http(routes.serve)
