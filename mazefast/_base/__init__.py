"""The plumbing that every part uses: errors, checks of arguments, threads and safe writing."""
