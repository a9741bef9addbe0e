"""Generated card art and labelled scenes."""
