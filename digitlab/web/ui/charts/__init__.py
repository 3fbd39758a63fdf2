"""Altair charts. Each function draws one; its design is cached, and only the rows change."""
