"""One module a part. Each has `measure(run)`, which gives its figures."""
