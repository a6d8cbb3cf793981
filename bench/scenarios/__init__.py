"""Each module measures some rows of the report, on servers that it starts on loopback."""
