"""HTTP: Flask routes and marshmallow schemas. Nothing else knows either."""
