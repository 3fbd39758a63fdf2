"""Everything that knows about browsers: routes, access, the pad and charts."""
