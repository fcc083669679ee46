"""Writing the files that accompany a hub table: its receipt, its sample and its originals."""
