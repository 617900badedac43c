"""What requests must look like, and what responses do. openapi.yaml is made from these."""
