"""Samedeal's benchmark. `python -m bench --help` lists the scenarios."""
