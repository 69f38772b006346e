"""The site that joins the apps: settings, URLs, the pipeline and the commands."""
