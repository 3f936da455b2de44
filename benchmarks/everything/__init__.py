"""One benchmark of the whole product, with a module for each interface."""
