"""One module a task, each with `run(project, progress, **args)`, which may return a JSON object."""
