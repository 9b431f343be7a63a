"""Tracks, their checks, and the verdicts and statistics that follow. No model is ever asked."""
