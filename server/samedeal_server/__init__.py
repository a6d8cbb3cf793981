"""The Samedeal server. Its flags are public; its Python names are not."""
