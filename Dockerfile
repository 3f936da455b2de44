FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY assets assets
COPY segdash segdash
RUN python -m venv /opt/segdash && /opt/segdash/bin/pip install --no-cache-dir ".[server]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /tmp segdash && install -d -o segdash -m 700 /data
COPY --from=build /opt/segdash /opt/segdash
WORKDIR /app
COPY app.py gunicorn.conf.py ./
# Kernels are compiled for the processor that runs them, so their cache is on the volume and not in the image.
ENV PATH=/opt/segdash/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/data/kernels \
    SEGDASH_DATA_DIR=/data \
    SEGDASH_HOST=0.0.0.0 \
    SEGDASH_SIGN_IN=true
USER 10001
VOLUME /data
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client, os; server = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('SEGDASH_PORT') or 8050), timeout=8); server.request('GET', '/healthz'); assert server.getresponse().status == 200"]
CMD ["gunicorn"]
