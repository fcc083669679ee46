"""The engines, which run a program once: local, container, cluster and the simulator."""
