"""Growing trees. Start at `grow`, which is the recursion. It has two sides, which meet in counts:

    rows      partition   holds the open rows by node, gives their histograms, and applies splits
              counting    how a table in memory is laid out and counted
    counts    histogram   the weight of each label at each value of each column in each node
    choices   splitters   each column's best split; a new kind of split goes here
              sweep       the best cut of ordered counts, for thresholds and groupings alike
              scoring     entropy and Gini impurity
              bounds      which splits keep the directions that `monotone` has checked
              select      which column's split each node takes

`factory` turns codes back into leaves and tests, and `fit` wraps the recursion with pruning, as
`config` says. `gains`, `importances` and `validation` are reports that are built on `fit`.
With `max_leaves`, `fit` goes on to look for a better small tree: see `search`.
"""
