"""What Engram does with tasks, banks and agents. Each study lays out its work for the runner."""
