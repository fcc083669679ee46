"""Building what a job needs: JARs, Hadoop's libraries and the container's image."""
