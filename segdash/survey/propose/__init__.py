"""Proposes a codebook for a raw table: kinds, answers, batteries and roles."""
