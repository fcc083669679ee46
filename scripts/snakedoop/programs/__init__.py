"""The kinds of program, one module each.

A kind has a class for its section of job.yaml and a subclass of `model.program.Program`. To add
one, write such a module, and name its section in `config.job_yaml.Declaration`.
"""
