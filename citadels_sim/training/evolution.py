"""CMA-ES that takes the same steps on every processor."""

from typing import Any

from cmaes import CMA


class RepeatableCMA(CMA):  # type: ignore[misc]
    """`cmaes` draws a point along the eigenvectors of the covariance. Where eigenvalues are equal, any basis will do,
    and each processor's `eigh` finds another. The symmetric square root is the same for all of them, to within a
    rounding error that is lost when the parameters are rounded to three digits.
    """

    def _sample_solution(self) -> Any:
        vectors, roots = self._eigen_decomposition()
        return self._mean + self._sigma * (vectors @ (roots * (vectors.T @ self._rng.randn(self.dim))))
