"""What the library has to tell while it works. It prints nothing: it logs, at level INFO."""

import logging

transcript = logging.getLogger("snakedoop.transcript")  # what programs print, with its line ends
progress = logging.getLogger("snakedoop.progress")  # a few words, which the next ones replace
notices = logging.getLogger("snakedoop.notices")  # a line that a person should see
