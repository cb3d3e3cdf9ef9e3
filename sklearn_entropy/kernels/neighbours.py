"""Each row's likeness to the nearest references of each class."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, kernel

Compressed = tuple[NDArray, NDArray, NDArray]  # a sparse matrix's indptr, indices and data


@kernel
def nearest_products(
    rows: Compressed, groups: NDArray, references: Compressed, reference_groups: NDArray, class_ends: NDArray, most: int
) -> NDArray:
    """The largest dot product with a reference, and the mean of the ``most`` largest, by row and class.

    Rows are compressed by row. References are compressed by column, and sorted by class. Those of a row's own
    group are left out.
    """
    (row_starts, columns, values), (column_starts, owners, weights) = rows, references
    out = np.zeros((groups.size, 2, class_ends.size))
    products, largest = np.zeros(reference_groups.size), np.empty(most)
    for row in range(groups.size):
        products[:] = 0
        for entry in range(row_starts[row], row_starts[row + 1]):
            value = values[entry]
            for i in range(column_starts[columns[entry]], column_starts[columns[entry] + 1]):
                products[index(owners[index(i)])] += value * weights[index(i)]
        for label in range(class_ends.size):
            largest[:], n_others = 0, 0
            for reference in range(class_ends[label - 1] if label else 0, class_ends[label]):
                if reference_groups[index(reference)] != groups[row]:
                    product, n_others = products[index(reference)], n_others + 1
                    for place in range(most if product > largest[-1] else 0):
                        largest[place], product = max(largest[place], product), min(largest[place], product)
            out[row, 0, label], out[row, 1, label] = largest[0], largest.sum() / max(min(n_others, most), 1)
    return out
