# Lets the proxy see the addresses of players who come over IPv6. It needs Docker Engine 27 or later,
# and is named last: docker compose -f docker-compose.yml -f deploy/compose.ipv6.yml up -d
services:
  proxy:
    environment:
      HTTP_BIND: "[::]:8080"
      HTTPS_BIND: "[::]:8443"

networks:
  public:
    enable_ipv6: true
