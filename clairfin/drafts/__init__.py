"""Checking a draft, all pure: its statements become questions, and the answers are set against them."""
