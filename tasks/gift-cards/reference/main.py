from giftdesk.counter import Counter

from plumbing import serve_http

if __name__ == "__main__":
    serve_http(Counter())
