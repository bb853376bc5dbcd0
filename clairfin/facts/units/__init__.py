"""The scale and the currency that flow to a figure that is printed without them."""
