"""Routes, access, the batching reader, and the owner of every cache and worker."""
