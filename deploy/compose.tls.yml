# Adds HTTPS: docker compose -f docker-compose.yml -f deploy/compose.tls.yml up -d
services:
  proxy:
    ports: !override
      - 80:8080
      - 443:8443
    environment:
      HTTPS_BIND: ":8443"
      TLS_PEM: /run/secrets/tls.pem
    secrets: [tls.pem]

secrets:
  tls.pem:
    file: ${TLS_PEM:?set TLS_PEM to the path of a file that holds the certificate chain and its key}
