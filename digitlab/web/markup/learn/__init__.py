"""What Learn shows: its page, its frames, and one step explained."""
