# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Which nodes of a directed graph lie on a common cycle."""


def rings(onward: list[list[int]]) -> list[int]:
    """A label for each node. Two have the same one exactly when each leads to the other."""
    height = [0] * len(onward)  # its place on the trail, from 1; 0 while unvisited
    label = [-1] * len(onward)
    trail: list[int] = []
    cuts: list[int] = []  # the heights at which the trail may still fall into separate rings
    walk = [(-1, iter(range(len(onward))))]
    while walk:
        node, exits = walk[-1]
        for other in exits:
            if not height[other]:
                trail.append(other)
                height[other] = len(trail)
                cuts.append(len(trail))
                walk.append((other, iter(onward[other])))
                break
            if label[other] < 0:
                while cuts[-1] > height[other]:
                    cuts.pop()
        else:
            walk.pop()
            if walk and cuts[-1] == height[node]:
                cuts.pop()
                while label[node] < 0:
                    label[trail.pop()] = node
    return label
