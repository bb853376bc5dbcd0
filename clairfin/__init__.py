"""Question answering over financial reports, with every figure traced to its box on the page."""

from clairfin.settings import silence_telemetry

silence_telemetry()
