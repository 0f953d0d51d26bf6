"""The kernel cache and explicit vectors: the only place that touches Numba or LLVM."""
