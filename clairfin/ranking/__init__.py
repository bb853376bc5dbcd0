"""Finds the Facts and sentences that an operand may mean, and gives each a learnt probability."""
