"""Where in a file each column of a table is, whatever the file's format."""
