"""The parts that `plotting.py` shares, and the other plots that it exports."""
