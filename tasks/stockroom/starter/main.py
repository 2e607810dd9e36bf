from plumbing import Router, serve_http

app = Router()

if __name__ == "__main__":
    serve_http(app)
