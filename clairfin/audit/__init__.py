"""Authority, arithmetic, the checks on figures and periods, and risk. All pure."""
