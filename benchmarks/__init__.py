"""The benchmark: `./run benchmark`. docs/performance.md has its method and its figures."""
