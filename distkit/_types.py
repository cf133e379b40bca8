"""Names for the types that recur in annotations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Shape: TypeAlias = tuple[int, ...]

Values: TypeAlias = Any
"""A NumPy scalar or an array, as the arguments and the parameters decide."""

Elements: TypeAlias = slice | Indices
"""A choice among the elements of array parameters, counted in C order."""
