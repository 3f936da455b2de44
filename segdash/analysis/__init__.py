"""Labelled tables that describe and judge a segmentation."""
