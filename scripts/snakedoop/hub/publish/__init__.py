"""Writing the files that lie beside a hub table: its receipt, its sample and its originals."""
