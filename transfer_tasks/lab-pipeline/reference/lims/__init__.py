# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The journal of a testing lab, and what follows from it."""
