"""The SQLite databases, and exports from them."""
