"""The parts of the four `paper_*.py` benchmarks."""
