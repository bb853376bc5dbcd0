"""What the agents pass to one another: claims, evidence, the ledger, the answer and the method's settings."""
