"""Analysing finished runs on request, in the time that play leaves over."""
