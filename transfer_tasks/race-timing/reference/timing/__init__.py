# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Race results from timing mats."""
