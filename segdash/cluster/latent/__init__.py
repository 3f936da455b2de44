"""Latent classes for mixed scales, with variable selection after Marbac and Sedki."""
