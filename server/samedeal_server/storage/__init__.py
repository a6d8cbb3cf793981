"""The only code that knows Redis: keys, scripts and the embedded server."""
