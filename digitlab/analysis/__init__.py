"""What the pages show about models, as functions of arrays."""
