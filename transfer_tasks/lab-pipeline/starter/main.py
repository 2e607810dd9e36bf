import sys

print("The lab's journal has no commands yet.", file=sys.stderr)
sys.exit(70)
