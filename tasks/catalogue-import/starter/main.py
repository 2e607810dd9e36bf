if __name__ == "__main__":
    raise SystemExit("nothing can be imported yet")
