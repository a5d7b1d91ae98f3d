"""The best tree within a budget of leaves. Start at `explore`, which is the search.

objective   what a tree costs
pool        the tests that may be asked, and the rows in the form that is counted
graph       the nodes and tests that have been tried, and the best trees among them
frontier    scores the tests at a node, and adds the next to the graph
explore     where to try more, and when to stop
trees       writes the result as a tree, and sets it against the pruned greedy one
"""
