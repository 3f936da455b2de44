"""The four tree-based methods of Chrzan's comparison."""
