release: bethink migrate
gateway: bethink gateway
worker: bethink worker
clock: bethink clock
web: bethink web
