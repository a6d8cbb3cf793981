"""The SQL database that holds finished races and events. `archiving` moves them there."""
