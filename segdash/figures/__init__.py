"""Tables in; plotly dicts and HTML fragments out."""
