import sys

sys.exit(f"Nothing goes to air yet: {' '.join(sys.argv[1:]) or 'desk'} has still to be written.")
