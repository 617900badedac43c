// Without `validatorUrl: null`, Swagger UI fetches a badge from another host.
SwaggerUIBundle({ url: "/openapi.yaml", dom_id: "#api", deepLinking: true, validatorUrl: null });
