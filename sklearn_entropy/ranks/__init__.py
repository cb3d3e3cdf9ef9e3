"""Null distributions of block entropy, and ranks in them. Plain arrays in and out, like the kernels.

A block of ``m`` tuples is identified by its *key*: ``m`` times its entropy in nats, in fixed point
(see ``kernels.partitions``). Ranks are natural logarithms throughout.
"""
