from mlviz.common import ConvergenceWarning, Dataset

__all__ = ["ConvergenceWarning", "Dataset"]
