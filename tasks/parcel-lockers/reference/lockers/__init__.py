"""Only facts are kept. The states of keys, holds, parcels and doors are worked out when asked for."""


class Denied(Exception):
    pass
