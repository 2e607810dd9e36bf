import plumbing

if __name__ == "__main__":
    plumbing.serve_lines(lambda line: '{"reject": "not-implemented"}')
