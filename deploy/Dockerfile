# Build from the checkout's root: docker build -f deploy/Dockerfile -t bethink .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY requirements/run.txt requirements/
RUN python -m venv /opt/bethink && /opt/bethink/bin/pip install --no-cache-dir -r requirements/run.txt
COPY . .
RUN /opt/bethink/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --system --create-home --home-dir /var/lib/bethink bethink
COPY --from=build /opt/bethink /opt/bethink
ENV PATH=/opt/bethink/bin:$PATH BETHINK_HTTP_HOST=0.0.0.0
USER bethink
WORKDIR /var/lib/bethink
# The data, and the servers and models that the first start downloads.
VOLUME /var/lib/bethink
EXPOSE 8420
HEALTHCHECK --start-period=5m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/health')"]
ENTRYPOINT ["bethink"]
CMD ["run"]
