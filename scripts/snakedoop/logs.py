"""The library's loggers. The library prints nothing, and logs at level INFO."""

import logging

transcript = logging.getLogger("snakedoop.transcript")  # programs' output, with line endings
progress = logging.getLogger("snakedoop.progress")  # a short status, which the next one replaces
notices = logging.getLogger("snakedoop.notices")  # a line that a person should see
