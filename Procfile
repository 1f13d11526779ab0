release: bethink migrate
gateway: bethink gateway
worker: bethink worker
clock: bethink clock
web: BETHINK_HTTP_HOST=${BETHINK_HTTP_HOST:-0.0.0.0} BETHINK_HTTP_PORT=${BETHINK_HTTP_PORT:-$PORT} bethink web
