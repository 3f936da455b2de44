"""Clustering methods: arrays in, arrays out."""
