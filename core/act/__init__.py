"""The tool loop. It is handed its tools and knows none of them."""
