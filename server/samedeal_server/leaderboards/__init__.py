"""The boards, and what a settled run earns on them."""
