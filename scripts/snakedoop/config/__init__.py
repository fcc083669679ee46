"""Loading and validating the configuration and job folders, and making the plan from them."""
