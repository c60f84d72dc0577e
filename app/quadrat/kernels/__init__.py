"""The compiler and its kernels. Each kernel has a NumPy twin in the tests."""
