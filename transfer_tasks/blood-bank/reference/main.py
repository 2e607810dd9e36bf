# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import sys

from plumbing import serve_http

sys.set_int_max_str_digits(0)  # a deep lineage gives volumes of many thousand digits

match sys.argv[1:]:
    case ["serve"]:
        from bloodbank.counter import bank_routes

        serve_http(bank_routes())
    case ["fridge", name]:
        from bloodbank.fridge import fridge_routes

        serve_http(fridge_routes(name))
    case _:
        sys.exit("usage: main.py serve | main.py fridge NAME")
