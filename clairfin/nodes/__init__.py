"""The nine agents and the checkpoints between them. Each is an async function of the state and the run."""
