# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Timed exams: the hall, and the program on its laptops."""
