from plumbing import Router, serve_http

pages = Router()

if __name__ == "__main__":
    serve_http(pages)
