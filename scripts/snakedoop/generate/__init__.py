"""The generated datasets: one module an entity."""
