# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The clerk's office, its public mirror, and the bridge to the card file."""
