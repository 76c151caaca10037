"""Servers, virtual speakers, browsers and clients, for end-to-end tests and benchmarks."""
