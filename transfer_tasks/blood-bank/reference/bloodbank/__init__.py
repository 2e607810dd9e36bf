# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""A hospital blood bank, its ward fridges and its night hatch."""
