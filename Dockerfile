FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/samedeal \
    && /opt/samedeal/bin/pip install --no-cache-dir -c constraints.txt '.[postgres]'

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home samedeal
COPY --from=build /opt/samedeal /opt/samedeal
USER 10001
WORKDIR /home/samedeal
ENV PATH=/opt/samedeal/bin:$PATH SAMEDEAL_HOST=0.0.0.0 SAMEDEAL_PORT=8765
EXPOSE 8765
# http.client, unlike urllib, pays no heed to a proxy named in the environment.
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s CMD ["python", "-c", "import http.client, os; node = http.client.HTTPConnection('127.0.0.1', int(os.environ['SAMEDEAL_PORT'])); node.request('GET', '/healthz'); raise SystemExit(node.getresponse().status != 200)"]
CMD ["samedeal-server"]
