"""The engines that run a submission within limits: in a container, or on this machine."""
