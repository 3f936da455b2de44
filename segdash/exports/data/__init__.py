"""The respondents' rows with their segments."""
