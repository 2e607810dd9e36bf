"""The memory study: does what an agent worked out earlier change what it does later?"""
