"""Importing this compiles the kernels, or loads them from the cache. A fork server can only import."""

from segdash.jobs.runner import log_fault

try:
    from segdash.cluster.warm import compile_kernels

    compile_kernels()
except Exception as error:  # Raised here, it would end the fork server and with it every kind of job.
    log_fault("compiling the kernels", error)
