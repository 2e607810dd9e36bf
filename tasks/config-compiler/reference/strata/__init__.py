"""Files become statements, statements a tree of unevaluated nodes, and the tree JSON."""
