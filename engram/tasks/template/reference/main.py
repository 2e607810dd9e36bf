import json
import sys
from collections import Counter

print(json.dumps(Counter(sys.stdin.read().lower().split())))
