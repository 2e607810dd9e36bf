"""An author at the wiki. Writes are based on the latest edition unless they say otherwise."""

from urllib.parse import quote, urlencode


def good(response):
    assert response.status == 200, response
    return response.json()


def refusal(response):
    return response.status, response.json().get("error")


def address(title, aspect=""):
    return f"/pages/{quote(title, safe='')}" + (aspect and f"/{aspect}")


def record(page, saved, text, user="olu"):  # from stage 5
    return {"page": page, "saved": saved, "text": text, "user": user}


class Author:
    def __init__(self, bench, **options):
        self.server = bench.serve(**options)

    def look(self, path, **query):
        return self.server.request("GET", path + (f"?{urlencode(query)}" if query else ""))

    def get(self, path, **query):
        return good(self.look(path, **query))

    def edition(self):
        return self.get("/edition")["edition"]

    def text(self, title, aspect="", **query):
        return self.get(address(title, aspect), **query)["text"]

    def titles(self, path, **query):
        return self.get(path, **query)["titles"]

    def history(self, title, **query):
        entries = self.get(address(title, "history"), **query)["history"]
        return [(entry["edition"], entry["by"], entry["title"]) for entry in entries]

    def write(self, method, path, base=None, by="ines", **fields):
        return self.server.request(
            method, path, {"base": self.edition() if base is None else base, "by": by, **fields}
        )

    def save(self, title, text, base=None, by="ines"):
        return self.write("PUT", address(title), base, by, text=text)

    def delete(self, title, base=None):
        return self.write("POST", address(title, "delete"), base)

    def rename(self, title, to, base=None, by="ines"):  # from stage 4
        return self.write("POST", address(title, "rename"), base, by, to=to)

    def batch(self, texts, base=None):  # from stage 2
        return self.write(
            "POST", "/batch", base, edits=[{"title": t, "text": text} for t, text in texts.items()]
        )

    def plant(self, **texts):  # from stage 2
        """Save these pages in one edition."""
        return good(self.batch(texts))["edition"]

    def bring(self, *records):  # from stage 5
        return self.server.request("POST", "/import", {"records": records})
