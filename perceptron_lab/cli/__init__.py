"""The arguments, reports, figures and HTTP server of the commands in the root directory."""
