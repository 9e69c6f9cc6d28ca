"""One package for each tab. Panes never import each other."""
