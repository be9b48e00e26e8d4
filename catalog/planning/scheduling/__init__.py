"""What the real scheduler does with the pods.

kube-scheduler takes one pod at a time, prefers the emptiest node, and never moves a running pod.
So it can leave a large pod Pending in a cluster where a tight packing has room for it.

`scheduler` models its filters, `preferences` and `scores` on a `cluster`. `replay` runs that model
in many `orders`, with each loss to survive, and `sizing` finds the fewest nodes that pass.
"""
