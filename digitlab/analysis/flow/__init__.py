"""One picture's way through a network: its activations, strongest connections and arithmetic."""
