"""Starting other processes and talking to them."""
