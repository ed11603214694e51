"""The one part that knows the pipeline: params, paths, files and the command line."""
