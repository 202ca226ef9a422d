"""Published models: naming them in saved files, finding them again and checking them."""
