from plumbing import serve_lines

if __name__ == "__main__":
    serve_lines(lambda line: '["no", "not_implemented"]')
