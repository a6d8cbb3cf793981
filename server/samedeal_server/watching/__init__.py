"""Listing races and watching them."""
