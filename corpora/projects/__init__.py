"""Users, projects, members, and the one table of permissions."""
