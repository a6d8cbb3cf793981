"""Simulated players, honest and not, judged as a server would judge them."""
