"""Intervals that hold without knowing the noise."""
