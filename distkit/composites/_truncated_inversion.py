"""Drawing from a truncation through the inner density's quantiles."""

from distkit._types import Floats, Values
from distkit.composites._truncated import Truncated
from distkit.samplers._inversion import Inversion


class TruncatedInversion(Inversion):
    """Inversion, without the solving by which `ppf` keeps a tiny distance from a bound exact."""

    applies_to = Truncated
    _block = 2**16  # A block takes several calls.

    def _transform(self, u: Floats) -> Values:
        return self.density._quantile(u, upper=False)
