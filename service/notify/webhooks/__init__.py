"""Standard Webhooks: registering endpoints, and delivering notices to them."""
