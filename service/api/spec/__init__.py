"""Makes openapi.yaml from the routes and schemas. Only development needs it."""
